#include <tbb/parallel_for.h>

#include <algorithm>
#include <utility>

#include "backend/host_executor.hpp"
#include "backend/threads.hpp"
#include "backend/transfer.hpp"
#include "io/table/columns_of.hpp"
#include "rayface/sun.hpp"

namespace rayface {
namespace {

/// A row of `Surfaces` that has sun in one direction.
struct LitRow {
  std::uint32_t row;
  float sunlit, exposure;
};

std::vector<LitRow> lit_rows(const Values<double>& sunlit, const Values<double>& exposure) {
  std::vector<LitRow> rows;
  rows.reserve(sunlit.size() - std::ranges::count(sunlit.view(), 0.0));
  for (std::uint32_t row = 0; row < sunlit.size(); ++row) {
    if (sunlit[row] == 0) continue;
    rows.push_back({row, static_cast<float>(sunlit[row]), static_cast<float>(exposure[row])});
  }
  return rows;
}

/// The pairs of a direction and a row that have sun, in that order.
class LitPairs {
 public:
  LitPairs(const Surfaces& surfaces, const Sunlight& light)
      : rows_(light.sunlit_by_direction.size() / std::max<std::size_t>(light.sunlit.size(), 1)) {
    constexpr std::size_t kMostAtOnce = 16;
    const std::size_t count = rows_.size();
    const std::size_t at_once = std::clamp<std::size_t>(count / threads_at_hand(), 1, kMostAtOnce);
    tbb::parallel_for(std::size_t{0}, count, at_once, [&](std::size_t first) {
      const std::size_t end = std::min(first + at_once, count);
      auto sunlit = columns_of(light.sunlit_by_direction, count, first, end);
      auto exposure = columns_of(light.exposure_by_direction, count, first, end);
      for (std::size_t i = 0; i < end - first; ++i) {
        rows_[first + i] =
            lit_rows(surfaces.mean(std::move(sunlit[i])), surfaces.mean(std::move(exposure[i])));
      }
    });
    for (const std::vector<LitRow>& rows : rows_) starts_.push_back(starts_.back() + rows.size());
  }

  /// `value(direction, lit row)` for each pair.
  template <class T, class Value>
  [[nodiscard]] Values<T> column(Value value) const {
    Buffer<T> values = HostExecutor().allocate<T>(starts_.back());
    parallel_for(rows_.size(), [&](std::size_t direction) {
      T* next = values.data() + starts_[direction];
      for (const LitRow& lit : rows_[direction]) *next++ = value(direction, lit);
    });
    return adopt(std::move(values));
  }

  /// The cell of each pair's row.
  template <class T>
  [[nodiscard]] Values<T> pick(const Values<T>& cells) const {
    return column<T>([&](std::size_t, const LitRow& lit) { return cells[lit.row]; });
  }
  [[nodiscard]] Text pick(const Text& text) const { return {text.names, pick(text.of_row)}; }

 private:
  /// For each direction.
  std::vector<std::vector<LitRow>> rows_;
  std::vector<std::size_t> starts_{0};
};

Table table_of(const Surfaces& surfaces, const Sunlight& light) {
  const LitPairs pairs(surfaces, light);
  Table table;
  table.add("direction", pairs.column<std::int64_t>([](std::size_t direction, const LitRow&) {
    return static_cast<std::int64_t>(direction);
  }));
  const Table names = surfaces.table({});
  for (const auto& [name, cells] : names.columns()) {
    if (name != "patch" && name != "face" && name != "surface" && name != "side") continue;
    table.add(name, std::visit([&](const auto& all) -> Cells { return pairs.pick(all); }, cells));
  }
  table.add("sunlit",
            pairs.column<float>([](std::size_t, const LitRow& lit) { return lit.sunlit; }));
  table.add("exposure",
            pairs.column<float>([](std::size_t, const LitRow& lit) { return lit.exposure; }));
  return table;
}

}  // namespace

Table per_direction_table(const Scene& scene, const Sunlight& light, GroupBy by) {
  const Surfaces surfaces(scene.mesh(), scene.areas(), by, light.two_sided,
                          scene.open_areas(light.two_sided));
  return with_threads(scene.options().threads, [&] { return table_of(surfaces, light); });
}

}  // namespace rayface
