// Tracing by warps. A warp holds 32 neighbouring directions of one emitter, and all its threads
// must call these functions together.
#pragma once

#include "kernels/emit/outlook.hpp"

namespace rayface {

inline constexpr unsigned kWarpSize = 32;
inline constexpr unsigned kWholeWarp = ~0U;

/// Blocks are one thread wide, so a warp lies along y.
__device__ inline unsigned lane_index() { return threadIdx.y % kWarpSize; }

struct Warp {
  static __device__ int votes(bool yes) { return __popc(__ballot_sync(kWholeWarp, yes)); }
};

__device__ inline unsigned highest_bit(unsigned bits) {
  asm("bfind.u32 %0, %0;" : "+r"(bits));
  return bits;
}

/// For values from 0 up, which are ordered like their bits.
__device__ inline float warp_max(float value) {
#if __CUDA_ARCH__ >= 800
  return __uint_as_float(__reduce_max_sync(kWholeWarp, __float_as_uint(value)));
#else
  for (unsigned step = 1; step < kWarpSize; step *= 2) {
    value = max(value, __shfl_xor_sync(kWholeWarp, value, step));
  }
  return value;
#endif
}

/// All the rays of a warp, as a box of starts and a range for each coordinate of the direction.
class Beam {
 public:
  __device__ Beam(const Ray<float>& ray, const Box& origins)
      : starts_(origins.widened(warp_max(ray.lead))) {
    // The margin covers the rounding here, and keeps 0 out of the divisors.
    const auto inverse_max = [](float x) {
      return rough_inverse(warp_max(x + 2) - 2 + 0x1.08p-20F);
    };
    const Vec3f d = ray.direction;
    forward_ = {inverse_max(d.x), inverse_max(d.y), inverse_max(d.z)};
    backward_ = {inverse_max(-d.x), inverse_max(-d.y), inverse_max(-d.z)};
  }

  /// False only if no ray of the warp meets the box.
  [[nodiscard]] __device__ bool may_hit(const Branch& box) const {
    const Vec3f ahead = box.centre - box.half() - starts_.high;
    const Vec3f behind = starts_.low - box.centre - box.half();
    float first = 0;
    float last = kInfinity;
    // The beam's fastest ray in some sense must make good a gap, or its slowest not yet be past.
    const auto narrow = [&](float gap, float inverse_speed) {
      if (inverse_speed > 0) {
        first = max(first, gap * inverse_speed);
      } else {
        last = min(last, gap * inverse_speed);
      }
    };
    for (int axis = 0; axis < 3; ++axis) {
      narrow(ahead[axis], forward_[axis]);
      narrow(behind[axis], backward_[axis]);
    }
    return first <= last * 1.0001F;
  }

 private:
  Box starts_;
  Vec3f forward_, backward_;
};

/// Pushes the subtrees of an outlook that the ray enters. First each thread tests one of them
/// against the whole beam, which rules out most in a single step.
__device__ inline void start_from(const Outlook& outlook, const Ray<float>& ray,
                                  const BoxRay<float>& box_ray, Stack<float>& stack) {
  static_assert(kMaxStarts == kWarpSize);
  const Beam beam(ray, outlook.origins);
  const bool wanted = lane_index() < outlook.count && beam.may_hit(outlook.starts[lane_index()]);
  for (unsigned left = __ballot_sync(kWholeWarp, wanted); left != 0;) {
    const unsigned farthest = highest_bit(left);
    stack.offer(Branch(outlook.starts[farthest]), box_ray);
    left ^= 1U << farthest;
  }
}

/// The side on which the ray ends, or kNoSide.
template <Method How>
__device__ inline Side trace_in_warp(const SceneView& scene, const Outlook& outlook,
                                     const Ray<float>& ray) {
  Scratch<float> scratch;
  const auto start = [&](const BoxRay<float>& box_ray, Stack<float>& stack) {
    start_from(outlook, ray, box_ray, stack);
  };
  Side hit = kNoSide;
  first_hit<How, Warp>(scene, ray, scratch, scratch.stack, start,
                       [&](int, Side side) { hit = side; });
  return hit;
}

}  // namespace rayface
