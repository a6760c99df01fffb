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

/// An outlook with its branches at hand, in the shared memory of a block.
struct StagedOutlook {
  Array<Branch, kMaxStarts> starts;
  /// Each warp's tickets: first as they are found, and then the farthest first. Zeros follow them.
  alignas(16) Array<Array<Ticket, kMaxStarts>, kRaysPerBlock / kWarpSize> tickets;

  /// All threads of the block must call this.
  __device__ void load(const Tree& tree, const Outlook& outlook) {
#pragma unroll 1
    for (unsigned i = threadIdx.y; i < outlook.count; i += blockDim.y) {
      starts[i] = tree.branch(outlook.starts[i]);
    }
    __syncthreads();
  }
};

/// The same place in shared memory, at an address that the compiler keeps rather than works out
/// anew.
template <class T>
__device__ inline T& pinned(T& shared) {
  auto address = static_cast<unsigned>(__cvta_generic_to_shared(&shared));
  pin(address);
  return *static_cast<T*>(__cvta_shared_to_generic(address));
}

/// Tests the subtrees of an outlook against the beam, two in each thread, and sorts the tickets of
/// those that it enters. Returns their number.
__device__ inline int sort_tickets(const Array<Branch, kMaxStarts>& starts, unsigned start_count,
                                   const Beam& beam, Array<Ticket, kMaxStarts>& tickets) {
  constexpr int kEach = kMaxStarts / kWarpSize;
  Array<Ticket, kEach> own;
  int count = 0;
  for (int i = 0; i < kEach; ++i) tickets[i * kWarpSize + lane_index()] = {0};
  __syncwarp();
  for (int i = 0; i < kEach; ++i) {
    const unsigned number = i * kWarpSize + lane_index();
    const float distance = number < start_count ? beam.entry(starts[number]) : -1;
    const bool enters = distance >= 0;
    own[i] = enters ? Ticket::make(distance, number) : Ticket{0};
    const unsigned all = __ballot_sync(kWholeWarp, enters);
    if (enters) tickets[count + __popc(all & ~(kWholeWarp << lane_index()))] = own[i];
    count += __popc(all);
  }
  __syncwarp();

  Array<unsigned, kEach> farther{};
#pragma unroll 1
  for (int first = 0; first < count; first += 4) {
    const uint4 four = reinterpret_cast<const uint4&>(tickets[first]);
    for (const unsigned other : {four.x, four.y, four.z, four.w}) {
      for (int i = 0; i < kEach; ++i) farther[i] += (own[i].bits - other) >> 31;
    }
  }
  __syncwarp();
  for (int i = 0; i < kEach; ++i) {
    if (own[i].bits != 0) tickets[farther[i]] = own[i];
  }
  __syncwarp();
  return count;
}

/// A warp's first 32 tickets, and a bit for each subtree of them that this thread's ray enters. It
/// spares each thread a deep stack, whose traffic would swamp the caches.
struct TicketedStarts {
  const Array<Branch, kMaxStarts>& starts;
  const Array<Ticket, kMaxStarts>& tickets;
  unsigned entered;

  __device__ Link pop(float limit) {
    if (entered == 0) return kNoLink;
    const int nearest = 31 - __clz(static_cast<int>(entered));
    entered ^= 1U << nearest;
    const Ticket ticket = tickets[nearest];
    return ticket.distance() <= limit ? starts[ticket.number()].link : kNoLink;
  }
};

__device__ inline Stack<float, TicketedStarts> start_beam(const Beam& beam, StagedOutlook& staged,
                                                          unsigned start_count,
                                                          const BoxRay<float>& box_ray,
                                                          StackMemory<float>& stack_memory) {
  const auto& starts = pinned(staged.starts);
  auto& tickets = pinned(staged.tickets[threadIdx.y / kWarpSize]);
  const int count = sort_tickets(starts, start_count, beam, tickets);
  const auto start = [&](int rank) -> Branch { return starts[tickets[rank].number()]; };

  // Two at a time, so that their loads overlap. An odd one out is tested in vain.
  unsigned entered = 0;
  const int listed = min(count, int{kWarpSize});
#pragma unroll 1
  for (int rank = (listed + 1) / 2 * 2 - 2; rank >= 0; rank -= 2) {
    entered = 4 * entered + (test_box(box_ray, start(rank), FLT_MAX).hit ? 1 : 0) +
              (test_box(box_ray, start(rank + 1), FLT_MAX).hit ? 2 : 0);
  }
  entered &= ~__funnelshift_lc(0, kWholeWarp, listed);

  Stack<float, TicketedStarts> stack(stack_memory, {starts, tickets, entered});
#pragma unroll 1
  for (int rank = listed; rank < count; ++rank) stack.offer(start(rank), box_ray);
  return stack;
}

}  // namespace rayface
