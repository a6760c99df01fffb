// The estimator that counts hits: rounds of rays, from the first to the one that meets the
// tolerance.
#pragma once

#include "backend/free_memory.hpp"
#include "query/factors/back_ends.hpp"
#include "query/factors/hits/budget.hpp"
#include "query/factors/hits/demand.hpp"
#include "query/factors/hits/hit_counter.hpp"

namespace rayface::factors {

/// Returns the hits. `rays` has the least that each row shoots, and on return all that it has shot.
template <class B>
Matrix shoot_to_tolerance(B& backend, HitCounter<B>& counter, const Layout& layout,
                          const ViewFactorOptions& options, std::vector<std::uint64_t>& rays,
                          ViewFactorReport& report) {
  Budget budget(layout, options, rays);
  const auto next_round = [&](const Matrix& hits, std::span<const std::uint64_t> shot,
                              Round round) {
    const RayDensityBuffers density = make_ray_density(backend, layout, shot);
    return budget.grant(find_demand(backend, hits, density.view(), options.tolerance, round));
  };
  std::vector<std::uint64_t> next = budget.trial();
  next = next_round(counter.shoot(next), next, Round::trial);
  Matrix hits = counter.shoot(next);
  while (!(next = next_round(hits, budget.spent(), Round::kept)).empty()) {
    hits = add(backend, hits, counter.shoot(next));
  }
  report.capped = budget.capped();
  rays = budget.spent();
  return hits;
}

template <class B>
Estimate estimate_by_hits(B& backend, const PreparedScene& scene, const Layout& layout,
                          const ViewFactorOptions& options, std::vector<std::uint64_t> rays,
                          std::size_t block_capacity, ViewFactorReport& report) {
  HitCounter counter(backend, scene, layout, options, block_capacity);
  Matrix hits = options.rays == 0 && !layout.emitters.empty()
                    ? shoot_to_tolerance(backend, counter, layout, options, rays, report)
                    : counter.shoot(rays);
  counter.fill_in(report);
  return to_estimate(backend, std::move(hits), std::move(rays), layout, report);
}

/// What `estimate_by_hits` will make of these `rays`. Most rows have far fewer entries than they
/// could, so a few are shot to find out, unless even the most would fit with ease.
template <class B>
Footprint predict_footprint(B& backend, const PreparedScene& scene, const Layout& layout,
                            const ViewFactorOptions& options, std::vector<std::uint64_t> rays,
                            std::size_t block_capacity) {
  rays = least_rays(layout, options, std::move(rays));
  Footprint footprint{most_entries(layout, rays), layout.size(), options.raw};
  const std::uint64_t most_bytes = footprint.working_bytes();
  if (most_bytes < kSmallNeed) return footprint;
  if (most_bytes > std::min(backend.memory_left(), host_memory_left()) / 2 ||
      footprint.entries > UINT32_MAX / 2) {
    const std::vector<std::uint64_t> sample = sample_of(layout, rays);
    const ViewFactorOptions alone{.seed = options.seed};
    const Matrix hits = HitCounter(backend, scene, layout, alone, block_capacity).shoot(sample);
    const double share =
        static_cast<double>(hits.entries.size()) /
        static_cast<double>(std::max<std::uint64_t>(most_entries(layout, sample), 1));
    footprint.entries = static_cast<std::uint64_t>(share * static_cast<double>(footprint.entries));
  }
  return footprint;
}

}  // namespace rayface::factors
