// How many rays each row needs to meet a tolerance, going by the hits so far.
#pragma once

#include "query/factors/hits/pool.hpp"

namespace rayface::factors {

/// Whether the hits so far will be thrown away or kept.
enum class Round { trial, kept };

/// The rays to shoot, as a multiple of those so far, when a variance is `excess` times its limit.
RF_INLINE double growth_for(double excess, Round round) {
  // Larger nets are better nets: variance falls about as the 4/3 power of the rays.
  if (round == Round::trial) return excess / sqrt(sqrt(excess));
  constexpr double kMargin = 1.1;
  return kMargin * excess - 1;
}

/// The part of a pair's further ray density that a surface has to supply. Rays from the smaller of
/// the two buy more of it.
RF_INLINE double share_of_rays(double own_area, double other_area) {
  if (own_area > 2 * other_area) return 0;
  return other_area > 2 * own_area ? 1 : 0.5;
}

/// For each row, the rays of its next round: 0 if all its entries are within the tolerance.
template <Executor E>
std::vector<std::uint64_t> find_demand(E& executor, const Matrix& matrix,
                                       const RayDensity& ray_density, double tolerance,
                                       Round round) {
  const auto demands = zeros<std::uint64_t>(executor, matrix.row_count());
  std::uint64_t* const demand = demands.data();
  const Rows hits = matrix.view();
  const std::uint32_t unwanted = sink_column(matrix.row_count(), Sink::unwanted);
  const double safe_tolerance = tolerance * (1 - 1e-6);  // Errors are rounded to float later.

  const auto weigh_entry = [=] RF_SHARED(std::uint32_t row, std::uint32_t i) {
    const Entry entry = hits.entries[i];
    const bool pooled = ray_density.symmetry.has_mirror(row, entry.column);
    const double area = ray_density.areas[row];
    const double other_area = pooled ? ray_density.areas[entry.column] : kInfinity;
    const double density = ray_density.of_entry(row, entry.column);
    const double limit = safe_tolerance * density * min(area, other_area);
    // A pair over its limit has an entry over half of it, so most need not look for their mirror.
    if (entry.column == unwanted || 2 * entry.variance() <= limit * limit) return;
    const double mirror = pooled ? hits.find(entry.column, row).variance() : 0;
    const double excess = (entry.variance() + mirror) / (limit * limit);
    if (excess <= 1) return;

    const auto ask = [&](std::uint32_t surface, double share) {
      const double rays = growth_for(excess, round) * density * share * ray_density.areas[surface];
      if (rays > 0) atomic_max(demand[surface], static_cast<std::uint64_t>(min(rays + 1, 0x1p60)));
    };
    const double own_share = share_of_rays(area, other_area);
    ask(row, own_share);
    if (pooled) ask(entry.column, 1 - own_share);
  };
  for_each_entry(executor, "find demand", make_chunks(executor, matrix), weigh_entry);
  return download(executor, demands);
}

}  // namespace rayface::factors
