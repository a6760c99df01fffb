// How a warp starts its walk. It holds 32 neighbouring directions of one emitter, so its rays form
// a beam, which most of the emitter's outlook lies outside of.
#pragma once

#include "kernels/cuda/warp.cuh"
#include "kernels/emit/outlook.hpp"

namespace rayface {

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

/// A subtree that the beam enters: the distance at which it does, rounded down, with the subtree's
/// number in the low bits. Tickets are ordered like their distances, and none is 0.
struct Ticket {
  static constexpr unsigned kNumberBits = 0xff;
  unsigned bits;

  static __device__ Ticket make(float distance, unsigned number) {
    return {(__float_as_uint(distance + FLT_MIN) & ~kNumberBits) | number};
  }
  [[nodiscard]] __device__ unsigned number() const { return bits & kNumberBits; }
  [[nodiscard]] __device__ float distance() const { return __uint_as_float(bits & ~kNumberBits); }
};

/// The shared memory of one warp.
struct alignas(16) BeamMemory {
  /// First as they were found, and then the farthest first. Zeros follow them.
  Array<Ticket, kMaxStarts> tickets;
  Array<Pending<float>, kWarpSize> listed;

  /// Pinned, or the compiler would work the address out again at each use.
  static __device__ BeamMemory& of_this_warp() {
    __shared__ Array<BeamMemory, kRaysPerBlock / kWarpSize> all;
    auto address = static_cast<unsigned>(__cvta_generic_to_shared(&all[threadIdx.y / kWarpSize]));
    pin(address);
    return *static_cast<BeamMemory*>(__cvta_shared_to_generic(address));
  }
};

/// Tests the subtrees of an outlook against the beam, two in each thread, and sorts the tickets of
/// those that it enters. Returns their number.
__device__ inline int sort_tickets(const Outlook& outlook, const Beam& beam, BeamMemory& memory) {
  constexpr int kEach = kMaxStarts / kWarpSize;
  Array<Ticket, kEach> own;
  int count = 0;
  for (int i = 0; i < kEach; ++i) memory.tickets[i * kWarpSize + lane_index()] = {0};
  __syncwarp();
  for (int i = 0; i < kEach; ++i) {
    const unsigned number = i * kWarpSize + lane_index();
    const float distance = number < outlook.count ? beam.entry(outlook.starts[number]) : -1;
    const bool enters = distance >= 0;
    own[i] = enters ? Ticket::make(distance, number) : Ticket{0};
    const unsigned all = __ballot_sync(kWholeWarp, enters);
    if (enters) memory.tickets[count + __popc(all & ~(kWholeWarp << lane_index()))] = own[i];
    count += __popc(all);
  }
  __syncwarp();

  Array<unsigned, kEach> farther{};
#pragma unroll 1
  for (int first = 0; first < count; first += 4) {
    const uint4 four = reinterpret_cast<const uint4&>(memory.tickets[first]);
    for (const unsigned other : {four.x, four.y, four.z, four.w}) {
      for (int i = 0; i < kEach; ++i) farther[i] += (own[i].bits - other) >> 31;
    }
  }
  __syncwarp();
  for (int i = 0; i < kEach; ++i) {
    if (own[i].bits == 0) continue;
    memory.tickets[farther[i]] = own[i];
    if (farther[i] >= kWarpSize) continue;
    memory.listed[farther[i]] = {own[i].distance(), outlook.starts[own[i].number()].link};
  }
  __syncwarp();
  return count;
}

/// Up to 32 subtrees that a warp lists once, the farthest first, and a bit for each that this
/// thread's ray enters. It spares each thread a deep stack, whose traffic would swamp the caches.
struct ListedStarts {
  const BeamMemory& memory;
  unsigned entered;

  __device__ Link pop(float limit) {
    if (entered == 0) return kNoLink;
    const int nearest = 31 - __clz(static_cast<int>(entered));
    entered ^= 1U << nearest;
    const Pending<float> next = memory.listed[nearest];
    return next.distance <= limit ? next.link : kNoLink;
  }
};

__device__ inline Stack<float, ListedStarts> start_beam(const Outlook& outlook,
                                                        const Ray<float>& ray,
                                                        const BoxRay<float>& box_ray,
                                                        StackMemory<float>& stack_memory) {
  BeamMemory& memory = BeamMemory::of_this_warp();
  const int count = sort_tickets(outlook, Beam(ray, outlook.origins), memory);
  const auto start = [&](int rank) -> Branch {
    return outlook.starts[memory.tickets[rank].number()];
  };

  // Two at a time, so that their loads overlap. An odd one out is tested in vain.
  unsigned entered = 0;
  const int listed = min(count, int{kWarpSize});
#pragma unroll 1
  for (int rank = (listed + 1) / 2 * 2 - 2; rank >= 0; rank -= 2) {
    entered = 4 * entered + (test_box(box_ray, start(rank), FLT_MAX).hit ? 1 : 0) +
              (test_box(box_ray, start(rank + 1), FLT_MAX).hit ? 2 : 0);
  }
  entered &= ~__funnelshift_lc(0, kWholeWarp, listed);

  Stack<float, ListedStarts> stack(stack_memory, {memory, entered});
#pragma unroll 1
  for (int rank = listed; rank < count; ++rank) stack.offer(start(rank), box_ray);
  return stack;
}

}  // namespace rayface
