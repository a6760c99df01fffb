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

struct alignas(16) WarpTickets {
  /// Padded with zeros to a multiple of four.
  Array<Ticket, kMaxStarts + 4> found;
  /// The farthest first.
  Array<Ticket, kMaxStarts> sorted;
};

/// An outlook with its branches at hand, in the shared memory of a block.
struct StagedOutlook {
  Array<Branch, kMaxStarts> starts;
  Array<WarpTickets, kRaysPerBlock / kWarpSize> tickets;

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

/// Shares out the subtrees among the threads, which test them against the beam, and sorts the
/// tickets of those that it enters. Returns their number.
__device__ inline unsigned issue_tickets(const Array<Branch, kMaxStarts>& starts,
                                         unsigned start_count, const Beam& beam,
                                         WarpTickets& tickets) {
  unsigned count = 0;
#pragma unroll 1
  for (unsigned first = 0; first < start_count; first += kWarpSize) {
    const unsigned number = first + lane_index();
    const float distance = beam.entry(starts[min(number, start_count - 1)]);
    const bool enters = number < start_count && distance >= 0;
    const unsigned all = __ballot_sync(kWholeWarp, enters);
    const unsigned place = count + __popc(all & ~(kWholeWarp << lane_index()));
    if (enters) tickets.found[place] = Ticket::make(distance, number);
    count += __popc(all);
  }
  if (lane_index() < 4) tickets.found[count + lane_index()] = {0};
  __syncwarp();

#pragma unroll 1
  for (unsigned i = lane_index(); i < count; i += kWarpSize) {
    const Ticket own = tickets.found[i];
    const auto is_farther = [&](unsigned other) { return (own.bits - other) >> 31; };
    unsigned rank = 0;
#pragma unroll 1
    for (unsigned first = 0; first < count; first += 4) {
      const uint4 four = reinterpret_cast<const uint4&>(tickets.found[first]);
      rank += is_farther(four.x) + is_farther(four.y) + is_farther(four.z) + is_farther(four.w);
    }
    tickets.sorted[rank] = own;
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
  WarpTickets& tickets = pinned(staged.tickets[threadIdx.y / kWarpSize]);
  const unsigned count = issue_tickets(starts, start_count, beam, tickets);
  const auto start = [&](unsigned rank) -> Branch { return starts[tickets.sorted[rank].number()]; };

  const unsigned listed = min(count, kWarpSize);
  unsigned entered = 0;
#pragma unroll
  for (unsigned rank = 0; rank < kWarpSize; ++rank) {
    if (rank >= listed) break;
    if (test_box(box_ray, start(rank), FLT_MAX).hit) entered |= 1U << rank;
  }

  Stack<float, TicketedStarts> stack(stack_memory, {starts, tickets.sorted, entered});
#pragma unroll 1
  for (unsigned rank = listed; rank < count; ++rank) stack.offer(start(rank), box_ray);
  return stack;
}

}  // namespace rayface
