#pragma once

#include "kernels/cuda/warp.cuh"
#include "kernels/cuda/window.hpp"
#include "kernels/tally/factor_tally.hpp"

namespace rayface {

/// Calls `add(rays)` in one thread for each distinct `value` among the threads that take part.
template <class Add>
__device__ inline void once_for_each_value(bool takes_part, std::uint32_t value, Add add) {
  const unsigned members = ballot(takes_part);
  if (!takes_part) return;
  const unsigned alike = __match_any_sync(members, value);
  if (lane_index() == __ffs(alike) - 1) add(__popc(alike));
}

__device__ inline void tally_warp(const FactorTally& tally, Side /*emitter*/, const Index<2>& item,
                                  bool counts, Side hit) {
  const std::uint32_t column = tally.column(hit);
  if (tally.keys == nullptr) {
    once_for_each_value(counts, column,
                        [&](int rays) { tally.add_to_cell(item[0], column, rays); });
  } else if (counts) {
    tally.note_key(item[0], item[1], column);
  }
  once_for_each_value(counts && tally.is_stray(hit, column), hit,
                      [&](int rays) { tally.add_strays(hit, rays); });
}

}  // namespace rayface
