// The rounds of rays that a matrix takes, from the first to the one that meets the tolerance.
#pragma once

#include "backend/free_memory.hpp"
#include "query/factors/budget.hpp"
#include "query/factors/demand.hpp"
#include "query/factors/footprint.hpp"
#include "query/factors/merge.hpp"
#include "query/factors/row_shooter.hpp"

namespace rayface::factors {

/// The hits of each row, and the rays that it shot.
struct Hits {
  Matrix matrix;
  std::vector<std::uint64_t> rays;
  Buffer<std::uint64_t> received_back;
};

template <class B>
Hits shoot_to_tolerance(B& backend, RowShooter<B>& rows, const Layout& layout,
                        const ViewFactorOptions& options, std::span<const std::uint64_t> least_rays,
                        ViewFactorReport& report) {
  Budget budget(layout, options, least_rays);
  const auto next_round = [&](const Matrix& hits, const std::vector<std::uint64_t>& rays,
                              Round round) {
    const ExposureBuffers exposure = make_exposure(backend, layout, rays, options.raw);
    return budget.grant(find_demand(backend, hits, exposure.view(), options.tolerance, round));
  };
  std::vector<std::uint64_t> rays = budget.trial();
  rays = next_round(rows.shoot(rays), rays, Round::trial);
  Matrix hits = rows.shoot(rays);
  while (!(rays = next_round(hits, budget.spent(), Round::kept)).empty()) {
    hits = add(backend, hits, rows.shoot(rays));
  }
  report.capped = budget.capped();
  return {std::move(hits), budget.spent(), {}};
}

/// `rays` has those of each row. Under a tolerance, they are the least that it shoots.
template <class B>
Hits shoot_rows(B& backend, const PreparedScene& scene, const Layout& layout,
                const ViewFactorOptions& options, std::vector<std::uint64_t> rays,
                std::size_t batch_capacity, ViewFactorReport& report) {
  RowShooter rows(backend, scene, layout, options, batch_capacity);
  Hits hits;
  if (options.rays == 0 && !layout.emitters.empty()) {
    hits = shoot_to_tolerance(backend, rows, layout, options, rays, report);
  } else {
    hits.rays = std::move(rays);
    hits.matrix = rows.shoot(hits.rays);
  }
  hits.received_back = rows.take_received_back();
  report.rays = rows.rays();
  report.launch_stats = rows.launch_stats();
  return hits;
}

/// What `shoot_rows` will make of these `rays`. Most rows have far fewer entries than they could,
/// so a few are shot to find out, unless even the most would fit with ease.
template <class B>
Footprint judge_footprint(B& backend, const PreparedScene& scene, const Layout& layout,
                          const ViewFactorOptions& options, std::vector<std::uint64_t> rays,
                          std::size_t batch_capacity) {
  rays = least_rays(layout, options, std::move(rays));
  Footprint footprint{most_entries(layout, rays), layout.size(), options.raw};
  const std::uint64_t most_bytes = footprint.working_bytes();
  if (most_bytes < kSmallNeed) return footprint;
  if (most_bytes > std::min(backend.memory_left(), host_memory_left()) / 2 ||
      footprint.entries > UINT32_MAX / 2) {
    const std::vector<std::uint64_t> sample = sample_of(layout, rays);
    const ViewFactorOptions alone{.seed = options.seed};
    const Matrix hits = RowShooter(backend, scene, layout, alone, batch_capacity).shoot(sample);
    const double share =
        static_cast<double>(hits.entries.size()) /
        static_cast<double>(std::max<std::uint64_t>(most_entries(layout, sample), 1));
    footprint.entries = static_cast<std::uint64_t>(share * static_cast<double>(footprint.entries));
  }
  return footprint;
}

}  // namespace rayface::factors
