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

  /// Where the beam enters a box, or a negative number if no ray of it does.
  [[nodiscard]] __device__ float entry(const Branch box) const {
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
    return first <= last * 1.0001F ? first : -1;
  }

 private:
  Box starts_;
  Vec3f forward_, backward_;
};

/// Pushes the subtrees of an outlook that the ray enters, the farthest first. The threads share out
/// the subtrees and test them against the whole beam, which rules out most at little cost.
__device__ inline void start_from(const Tree& tree, const Outlook& outlook, const Ray<float>& ray,
                                  const BoxRay<float>& box_ray, Stack<float>& stack) {
  // A ticket is a distance with a subtree's number in its low bits, or 0.
  constexpr unsigned kNumberBits = 0xff;
  constexpr int kEach = kMaxStarts / kWarpSize;
  const Beam beam(ray, outlook.origins);
  Array<unsigned, kEach> tickets{};
  for (int i = 0; i < kEach; ++i) {
    const unsigned number = i * kWarpSize + lane_index();
    const float entry = number < outlook.count ? beam.entry(outlook.starts[number]) : -1;
#ifdef PREFETCH
    if (entry >= 0 && is_inner(outlook.starts[number].link)) asm volatile("prefetch.global.L1 [%0];" :: "l"(tree.nodes + outlook.starts[number].link));
#endif
    if (entry >= 0) tickets[i] = (__float_as_uint(entry + FLT_MIN) & ~kNumberBits) | number;
    for (int j = i; j > 0; --j) {
      const unsigned nearer = min(tickets[j - 1], tickets[j]);
      tickets[j - 1] = max(tickets[j - 1], tickets[j]);
      tickets[j] = nearer;
    }
  }
  while (const unsigned farthest = warp_max(tickets[0])) {
    if (tickets[0] == farthest) {
      for (int i = 0; i < kEach; ++i) tickets[i] = i + 1 < kEach ? tickets[i + 1] : 0;
    }
    stack.offer(Branch(outlook.starts[farthest & kNumberBits]), box_ray);
  }
}

/// The side on which the ray ends, or kNoSide.
template <Method How>
__device__ inline Side trace_in_warp(const SceneView& scene, const Outlook& outlook,
                                     const Ray<float>& ray) {
  Scratch<float> scratch;
  const auto start = [&](const BoxRay<float>& box_ray, Stack<float>& stack) {
    start_from(scene.tree, outlook, ray, box_ray, stack);
  };
  Side hit = kNoSide;
  first_hit<How, Warp>(scene, ray, scratch, scratch.stack, start,
                       [&](int, Side side) { hit = side; });
  return hit;
}

}  // namespace rayface
