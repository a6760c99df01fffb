#include "query/factors/hits/part_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "backend/host_executor.hpp"
#include "kernels/math/hash.hpp"
#include "query/face_range.hpp"
#include "query/factors/hits/compress.hpp"
#include "query/factors/hits/row_blocks.hpp"
#include "rayface/error.hpp"

namespace rayface::factors {
namespace {

/// Few rows are this heavy, and their counts are small beside their rays.
std::uint64_t most_rays_alone(const Layout& layout, std::span<const std::uint64_t> rays) {
  constexpr std::uint64_t kMostShared = 256;
  constexpr std::uint64_t kRaysPerColumn = 256;
  if (layout.by_face()) return kMaxRays;
  return std::max({std::reduce(rays.begin(), rays.end()) / kMostShared,
                   kRaysPerColumn * layout.columns(), most_rays_in_keys(layout)});
}

std::uint32_t first_face(const Layout& layout, std::uint32_t row) {
  return index_of(layout.by_face() ? layout.emitter_of(row) : layout.members_of(row).front().side);
}

void require_intact(bool intact) {
  if (!intact) throw InputError("a part of the view factors is damaged");
}

void require_shape(const FactorPart& part, const Layout& layout, std::size_t face_count) {
  const std::size_t entries = part.columns.size();
  require_intact(part.row_starts.size() == part.rows.size() + 1 && part.row_starts.front() == 0 &&
                 part.row_starts.back() == entries && std::ranges::is_sorted(part.row_starts) &&
                 part.hits.size() == entries && part.errors.size() == entries &&
                 part.received_back.size() == face_count &&
                 std::ranges::all_of(part.rows, [&](auto row) { return row < layout.size(); }));
}

void append_shared_rows(const PartPlan& plan, std::span<const std::uint64_t> counts,
                        FactorPart& part) {
  for (const std::uint32_t row : plan.shared_rows) {
    std::vector<Moments> moments(plan.columns);
    for (std::uint32_t replicate = 0; replicate < kReplicates; ++replicate) {
      const auto cells = counts.subspan(plan.place_of(row, replicate));
      for (std::uint32_t i = 0; i < plan.columns; ++i) moments[i].add_replicate(cells[i]);
    }
    for (std::uint32_t column = 0; column < plan.columns; ++column) {
      if (moments[column].sum == 0) continue;
      const Entry entry = moments[column].entry(column);
      part.columns.push_back(column);
      part.hits.push_back(entry.value);
      part.errors.push_back(entry.error);
    }
    part.rows.push_back(row);
    part.row_starts.push_back(part.columns.size());
  }
}

/// The hits in one row of a part, once its entries are known to be in order.
double checked_hits(const FactorPart& part, std::size_t place, std::uint32_t columns) {
  double hits = 0;
  const std::uint64_t end = part.row_starts[place + 1];
  for (std::uint64_t i = part.row_starts[place]; i < end; ++i) {
    require_intact(part.columns[i] < (i + 1 < end ? part.columns[i + 1] : columns) &&
                   part.hits[i] >= 1 && part.errors[i] >= 1);
    hits += part.hits[i];
  }
  return hits;
}

void require_each_ray_once(std::span<const FactorPart> parts, const Layout& layout,
                           std::span<const std::uint64_t> rays) {
  const auto refuse = [](std::uint32_t row) {
    throw InputError(fmt::format(
        "the parts do not hold each ray of surface {} once: each face must be in one part", row));
  };
  std::vector<bool> found(layout.size());
  for (const FactorPart& part : parts) {
    std::vector<double> own(part.rows.size());
    HostExecutor().for_each("check rows", own.size(), [&](std::size_t place) {
      own[place] = checked_hits(part, place, layout.columns());
    });
    for (std::size_t place = 0; place < own.size(); ++place) {
      const std::uint32_t row = part.rows[place];
      if (own[place] != static_cast<double>(rays[row]) || found[row]) refuse(row);
      found[row] = true;
    }
  }
  for (std::uint32_t row = 0; row < layout.size(); ++row) {
    if (rays[row] > 0 && !found[row]) refuse(row);
  }
}

}  // namespace

PartPlan::PartPlan(const Layout& layout, std::span<const std::uint64_t> rays,
                   const FaceRange& faces)
    : columns(layout.columns()), alone(layout.size()), shared(layout.size()) {
  const std::uint64_t most_alone = most_rays_alone(layout, rays);
  for (const std::uint32_t row : layout.emitters) {
    if (rays[row] > most_alone) {
      shared_rows.push_back(row);
      shared[row] = rays[row];
    } else if (has(faces, first_face(layout, row))) {
      alone[row] = rays[row];
    }
  }
  std::ranges::sort(shared_rows);
}

std::size_t PartPlan::place_of(std::uint32_t row, std::uint32_t replicate) const {
  const std::size_t place = std::ranges::lower_bound(shared_rows, row) - shared_rows.begin();
  return (place * kReplicates + replicate) * columns;
}

std::size_t PartPlan::shared_size() const { return shared_rows.size() * kReplicates * columns; }

std::uint64_t job_of(const Layout& layout, std::uint64_t geometry, std::uint64_t seed,
                     std::uint64_t round) {
  const std::uint64_t shape = std::uint64_t{2} * layout.size() + (layout.reciprocal ? 1 : 0);
  const std::uint64_t start = hash(hash(hash(geometry, seed), round), shape);
  return std::accumulate(layout.column_of_side.begin(), layout.column_of_side.end(), start, hash);
}

void join_parts(std::vector<FactorPart>& parts, const Layout& layout, std::size_t face_count,
                std::span<const std::uint64_t> rays) {
  if (parts.empty()) throw InputError("the workers gave no parts");
  const PartPlan plan(layout, rays, {});
  std::vector<std::uint64_t> counts(plan.shared_size());
  for (const FactorPart& part : parts) {
    require_intact(part.shared_hits.size() == counts.size());
    require_shape(part, layout, face_count);
    std::ranges::transform(counts, part.shared_hits, counts.begin(), std::plus());
  }
  append_shared_rows(plan, counts, parts.front());
  require_each_ray_once(parts, layout, rays);
}

}  // namespace rayface::factors
