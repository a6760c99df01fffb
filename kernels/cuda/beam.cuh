// How a warp starts its walk: its threads share out the test of the entry nodes against their beam.
#pragma once

#include "kernels/cuda/warp.cuh"
#include "kernels/emit/entry_nodes.hpp"
#include "kernels/trace/beam.hpp"

namespace rayface {

/// A subtree that the beam enters: the distance at which it does, rounded down, with the subtree's
/// number in the low bits. Keys are ordered like their distances, and none is 0.
struct EntryKey {
  static constexpr unsigned kNumberBits = 0xff;
  unsigned bits;

  static __device__ EntryKey make(float distance, unsigned number) {
    return {(__float_as_uint(distance + FLT_MIN) & ~kNumberBits) | number};
  }
  [[nodiscard]] __device__ unsigned number() const { return bits & kNumberBits; }
  [[nodiscard]] __device__ float distance() const { return __uint_as_float(bits & ~kNumberBits); }
};

struct alignas(16) WarpKeys {
  union {
    /// Padded with zeros to a multiple of four.
    Array<EntryKey, kMaxEntryNodes + 4> found;
    /// Once those are sorted: where the first 32 lead.
    Array<Pending<float>, kWarpSize> listed;
  };
  /// The farthest first.
  Array<EntryKey, kMaxEntryNodes> sorted;
};

/// Entry nodes with their branches at hand, in the shared memory of a block.
struct StagedEntryNodes {
  Array<Branch, kMaxEntryNodes> starts;
  Array<WarpKeys, kRaysPerBlock / kWarpSize> keys;

  /// All threads of the block must call this.
  __device__ void load(const Tree& tree, const EntryNodes& entry) {
#pragma unroll 1
    for (unsigned i = threadIdx.y; i < entry.count; i += blockDim.y) {
      starts[i] = tree.branch(entry.branches[i]);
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
/// keys of those that it enters. Returns their number.
__device__ inline unsigned sort_entry_nodes(const Array<Branch, kMaxEntryNodes>& starts,
                                            unsigned start_count, const Beam& beam,
                                            WarpKeys& keys) {
  unsigned count = 0;
#pragma unroll 1
  for (unsigned first = 0; first < start_count; first += kWarpSize) {
    const unsigned number = first + lane_index();
    const Branch box = starts[min(number, start_count - 1)];
    const float distance = beam.entry(box.centre, box.half());
    const bool enters = number < start_count && distance >= 0;
    const unsigned all = ballot(enters);
    const unsigned place = count + __popc(all & ~(kWholeWarp << lane_index()));
    if (enters) keys.found[place] = EntryKey::make(distance, number);
    count += __popc(all);
  }
  if (lane_index() < 4) keys.found[count + lane_index()] = {0};
  __syncwarp();

#pragma unroll 1
  for (unsigned i = lane_index(); i < count; i += kWarpSize) {
    const EntryKey own = keys.found[i];
    const auto is_farther = [&](unsigned other) { return (own.bits - other) >> 31; };
    unsigned rank = 0;
#pragma unroll 1
    for (unsigned first = 0; first < count; first += 4) {
      const uint4 four = reinterpret_cast<const uint4&>(keys.found[first]);
      rank += is_farther(four.x) + is_farther(four.y) + is_farther(four.z) + is_farther(four.w);
    }
    keys.sorted[rank] = own;
  }
  __syncwarp();
  return count;
}

/// A warp's first 32 keys, and a bit for each subtree of them that this thread's ray enters. It
/// spares each thread a deep stack, whose traffic would swamp the caches.
struct SortedEntryNodes {
  const Array<Pending<float>, kWarpSize>& listed;
  unsigned entered;

  __device__ Link pop(float limit) {
    if (entered == 0) return kNoLink;
    const int nearest = 31 - __clz(static_cast<int>(entered));
    entered ^= 1U << nearest;
    const Pending<float> next = listed[nearest];
    return next.distance <= limit ? next.link : kNoLink;
  }
};

__device__ inline Stack<float, SortedEntryNodes> start_beam(const Beam& beam,
                                                            StagedEntryNodes& staged,
                                                            unsigned start_count,
                                                            const BoxRay<float>& box_ray,
                                                            StackMemory<float>& stack_memory) {
  const auto& starts = pinned(staged.starts);
  WarpKeys& keys = pinned(staged.keys[threadIdx.y / kWarpSize]);
  const unsigned count = sort_entry_nodes(starts, start_count, beam, keys);
  const auto start = [&](unsigned rank) -> Branch { return starts[keys.sorted[rank].number()]; };

  const unsigned listed = min(count, kWarpSize);
  if (lane_index() < listed) {
    keys.listed[lane_index()] = {keys.sorted[lane_index()].distance(), start(lane_index()).link};
  }
  __syncwarp();
  unsigned entered = 0;
#pragma unroll 4
  for (int rank = static_cast<int>(listed) - 1; rank >= 0; --rank) {
    entered = 2 * entered + (test_box(box_ray, start(rank), FLT_MAX).hit ? 1 : 0);
  }

  Stack<float, SortedEntryNodes> stack(stack_memory, {keys.listed, entered});
#pragma unroll 1
  for (unsigned rank = listed; rank < count; ++rank) stack.offer(start(rank), box_ray);
  return stack;
}

}  // namespace rayface
