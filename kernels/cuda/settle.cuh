// A few rays in a hundred need `settle`, and a few in a thousand a second walk. One such ray would
// hold up its whole block, so they are queued, and settled later by warps that do the same work.
#pragma once

#include "kernels/cuda/tally.cuh"
#include "kernels/trace/settle.hpp"

namespace rayface {

struct QueuedRay {
  /// With more candidates than this, the ray is traced again.
  static constexpr std::uint32_t kCandidates = 2;

  std::uint64_t ray;
  std::uint32_t row;
  Findings findings;
  Array<StoredCrossing, kCandidates> candidates;

  [[nodiscard]] __device__ TieCandidates tie_candidates() const {
    TieCandidates all;
    for (std::uint32_t i = 0; i < kCandidates; ++i) all[i] = candidates[i];
    return all;
  }
};

struct RayQueue {
  QueuedRay* rays;
  std::uint32_t capacity;
  /// It counts those that did not fit too.
  std::uint32_t* size;

  /// Returns false if the queue is full.
  __device__ bool push(const Index<2>& item, Findings findings,
                       const TieCandidates& candidates) const {
    const std::uint32_t place = atomicAdd(size, 1U);
    if (place >= capacity) return false;
    if (findings.candidate_count > QueuedRay::kCandidates) {
      findings.candidate_count = kMaxCandidates + 1;
    }
    rays[place] = {
        item[1], static_cast<std::uint32_t>(item[0]), findings, {{candidates[0], candidates[1]}}};
    return true;
  }
};

/// A bit for each thread of a launch whose ray did not fit in the queue.
struct LeftOver {
  std::uint32_t* words;

  __device__ void mark() const {
    const std::uint32_t thread = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.y + threadIdx.y;
    atomicOr(words + thread / 32, 1U << thread % 32);
  }

  /// Moves the rays of one word to a queue that has space, as rays of which nothing is known.
  __device__ void requeue(std::uint32_t word, const Window<2>& window, Grid grid, Block block,
                          const RayQueue& queue) const {
    for (; words[word] != 0; words[word] &= words[word] - 1) {
      const std::uint32_t thread = 32 * word + __ffs(static_cast<int>(words[word])) - 1;
      const std::uint32_t place = thread / block.y;
      TieCandidates unused;
      queue.push(window.item({place % grid.x, place / grid.x}, block, {0, thread % block.y, 0}), {},
                 unused);
    }
  }
};

/// Settles the first `count` rays of a queue, a block of them in each column. Those that take more
/// than the `effort` go to the `next` queue.
template <WarpTally Tally>
__global__ void __launch_bounds__(kRaysPerBlock, 5)
    settle_kernel(const Window<2> window, const __grid_constant__ RayBatch batch,
                  const QueuedRay* queued, std::uint32_t count, Effort effort, const RayQueue next,
                  const Tally tally) {
  const Index<2> place = window.item();
  // The longest walks are neighbours in the queue, and a warp would take them one after another.
  const std::uint64_t number = effort == Effort::any ? place[1] * window.domain[0] + place[0]
                                                     : place[0] * kRaysPerBlock + place[1];
  const QueuedRay own = queued[min<std::uint64_t>(number, count - 1)];
  const Index<2> item{own.row, own.ray};
  const Emitter emitter = batch.emitter(own.row);
  const RayQuery query = batch.query(batch.emit<float>(emitter, batch.first_ray + own.ray));

  RayEnd end{};
  bool is_done = false;
  while (number < count && !is_done) {
    TieCandidates candidates = own.tie_candidates();
    is_done = try_to_settle(batch.scene, query, own.findings, candidates, effort, end);
    if (!is_done && next.push(item, own.findings, own.tie_candidates())) break;
    effort = Effort::any;
  }

  // A tally takes the rays of one row at a time.
  const Side hit =
      end.side != TriangleSide::none ? batch.scene.faces.face_side(end.side) : Side::none;
  for (unsigned left = ballot(is_done); left != 0;) {
    const int leader = __ffs(static_cast<int>(left)) - 1;
    const std::uint32_t row = __shfl_sync(kWholeWarp, own.row, leader);
    const Emitter from{__shfl_sync(kWholeWarp, ordinal(emitter), leader)};
    const bool counts = is_done && own.row == row;
    tally_warp(tally, batch, {from, {row, own.ray}, counts, hit});
    left &= ~ballot(counts);
  }
}

}  // namespace rayface
