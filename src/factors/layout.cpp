#include "factors/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "factors/selection.hpp"
#include "rayface/error.hpp"

namespace rayface::factors {
namespace {

/// A key holds a column and a replicate in 32 bits.
constexpr std::size_t kMaxSurfaces = 250'000'000;

/// Which surface each side belongs to. Blockers, and backs unless there are two sides, have none.
class Grouping {
 public:
  Grouping(const Mesh& mesh, const ViewFactorOptions& options)
      : faces_(mesh.face_count() - mesh.blocker_count),
        sides_(options.two_sided ? 2 : 1),
        labels_(surface_of_face(mesh, options.by)) {}

  [[nodiscard]] std::uint32_t faces() const { return faces_; }
  [[nodiscard]] std::uint32_t sides() const { return sides_; }
  [[nodiscard]] bool by_face() const { return labels_.size() == 0; }

  /// Names that only blockers bear come last, and are left out.
  [[nodiscard]] std::vector<std::string> names() const {
    if (by_face()) return {};
    const auto used = labels_.names.view().first(
        std::ranges::max(labels_.of_row.view().first(faces_)) + std::size_t{1});
    return {used.begin(), used.end()};
  }

  /// Calls `visit(side, surface)` for the sides of a face that have one.
  template <class Visit>
  void for_each_side(std::uint32_t face, Visit visit) const {
    if (face >= faces_) return;
    const std::uint32_t label = by_face() ? face : labels_.of_row[face];
    for (std::uint32_t back = 0; back < sides_; ++back) {
      visit(2 * face + back, label * sides_ + back);
    }
  }

 private:
  std::uint32_t faces_, sides_;
  Text labels_;
};

void list_members(const Grouping& grouping, std::span<const double> areas,
                  std::span<const std::uint32_t> order, Layout& layout) {
  const auto for_each_member = [&](auto visit) {
    for (const std::uint32_t face : order) {
      if (areas[face] > 0) grouping.for_each_side(face, visit);
    }
  };
  std::vector<std::uint32_t>& starts = layout.member_starts;
  starts.resize(layout.size() + 1);
  for_each_member([&](Side, std::uint32_t surface) { ++starts[surface + 1]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  layout.members.resize(starts.back());
  std::vector<std::uint32_t> next = starts;
  std::vector<double> area_to_here(layout.size());
  for_each_member([&](Side side, std::uint32_t surface) {
    area_to_here[surface] += areas[side / 2];
    layout.members[next[surface]++] = {side, area_to_here[surface] / layout.areas[surface]};
  });
}

}  // namespace

Layout make_layout(const Mesh& mesh, std::span<const double> areas,
                   std::span<const std::uint32_t> order, const ViewFactorOptions& options) {
  const Grouping grouping(mesh, options);
  Layout layout;
  layout.two_sided = options.two_sided;
  layout.names = grouping.names();
  const auto select = [&](std::span<const std::string> patterns) {
    return grouping.by_face() ? select_faces(patterns, mesh, grouping.faces())
                              : select_names(patterns, layout.names);
  };
  const std::vector<std::uint8_t> from = select(options.from);
  const std::vector<std::uint8_t> to = select(options.to);
  const auto is_in = [&](const std::vector<std::uint8_t>& selection, std::uint32_t surface) {
    return selection[options.two_sided ? surface / 2 : surface] != 0;
  };
  const std::size_t size = from.size() * grouping.sides();
  if (size > kMaxSurfaces) {
    throw InputError(fmt::format("{} surfaces are past the limit of {}", size, kMaxSurfaces));
  }

  layout.areas.resize(size);
  layout.column_of_side.assign(2 * mesh.face_count(), sink_column(size, Sink::back));
  for (std::uint32_t face = 0; face < grouping.faces(); ++face) {
    grouping.for_each_side(face, [&](Side side, std::uint32_t surface) {
      layout.areas[surface] += areas[face];
      layout.column_of_side[side] =
          is_in(to, surface) ? surface : sink_column(size, Sink::unwanted);
    });
  }

  layout.mutual.resize(layout.columns());
  layout.emitters.reserve(size);
  std::vector<bool> listed(size);
  for (const std::uint32_t face : order) {
    grouping.for_each_side(face, [&](Side, std::uint32_t surface) {
      if (listed[surface] || !is_in(from, surface) || layout.areas[surface] == 0) return;
      listed[surface] = true;
      layout.emitters.push_back(surface);
      layout.mutual[surface] = is_in(to, surface) ? 1 : 0;
    });
  }
  if (!grouping.by_face()) list_members(grouping, areas, order, layout);
  return layout;
}

}  // namespace rayface::factors
