#pragma once

#include "kernels/cuda/factor_tally.cuh"
#include "kernels/tally/sky_tally.hpp"

namespace rayface {

__device__ inline void tally_warp(const SkyTally& tally, Side emitter, const Index<2>& item,
                                  bool counts, Side hit) {
  const bool escaped = counts && hit == kNoSide;
  const std::uint32_t bin =
      escaped ? tally.bin_of(emit<float>(tally.faces, tally.samples, emitter, item[1]).direction)
              : 0;
  once_for_each_value(escaped, bin, [&](int rays) { tally.add(item[0], bin, rays); });
}

}  // namespace rayface
