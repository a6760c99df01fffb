// What the threads of a warp do together. All 32 must call these functions at once.
#pragma once

#include "kernels/math/lanes.hpp"

namespace rayface {

inline constexpr unsigned kWarpSize = 32;
inline constexpr unsigned kWholeWarp = ~0U;
inline constexpr unsigned kRaysPerBlock = 128;

/// Blocks are one thread wide, so a warp lies along y.
__device__ inline unsigned lane_index() { return threadIdx.y % kWarpSize; }

/// Bit i is set if thread i says yes.
__device__ inline unsigned ballot(bool yes) { return __ballot_sync(kWholeWarp, yes ? 1 : 0); }

struct Warp {
  /// A vote costs a tenth of a step, and seldom changes from one to the next.
  static constexpr int kStepsPerVote = 2;

  static __device__ int votes(bool yes) { return __popc(ballot(yes)); }
};

__device__ inline unsigned warp_max(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(kWholeWarp, value);
#else
  for (unsigned step = 1; step < kWarpSize; step *= 2) {
    value = max(value, __shfl_xor_sync(kWholeWarp, value, step));
  }
  return value;
#endif
}

/// For values from 0 up, which are ordered like their bits.
__device__ inline float warp_max(float value) {
  return __uint_as_float(warp_max(__float_as_uint(value)));
}

}  // namespace rayface
