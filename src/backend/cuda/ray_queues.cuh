#pragma once

#include <algorithm>
#include <array>

#include "backend/cuda/cuda_executor.cuh"
#include "backend/free_memory.hpp"
#include "backend/transfer.hpp"
#include "kernels/cuda/settle.cuh"

namespace rayface {

/// The rays of a batch that wait to be settled, in a queue for each Effort.
class RayQueues {
 public:
  /// Beyond this, a launch could overflow the first queue in an ordinary scene.
  static constexpr std::uint64_t kMostRaysPerLaunch = 1U << 25;

  RayQueues(CudaExecutor& executor, const RayBatch& batch)
      : executor_(executor), batch_(batch), sizes_(zeros<std::uint32_t>(executor, kQueues)) {
    const std::uint64_t threads =
        std::min(batch.rows * (batch.rays + kRaysPerBlock), kMostRaysPerLaunch);
    std::uint64_t first = threads / 6;
    if (first * sizeof(QueuedRay) >= kSmallNeed / 16) {
      first = std::min(first, executor.memory_left() / 16 / sizeof(QueuedRay));
    }
    first = std::max<std::uint64_t>(first, kRaysPerBlock);
    const auto later = static_cast<std::uint32_t>(first / 4);
    words_ = zeros<std::uint32_t>(executor, threads / 32 + 1);
    rays_ = executor.allocate<QueuedRay>(first + std::size_t{2} * later);
    queues_ = {{{rays_.data(), static_cast<std::uint32_t>(first), sizes_.data()},
                {rays_.data() + first, later, sizes_.data() + 1},
                {rays_.data() + first + later, later, sizes_.data() + 2}}};
  }

  [[nodiscard]] const RayQueue& first() const { return queues_[0]; }
  [[nodiscard]] LeftOver left_over() const { return {words_.data()}; }

  /// Makes space for the next launch, and sees to what this one has left over.
  template <class Tally>
  void follow(const Launch<2>& launch, const Tally& tally) {
    const std::uint32_t size = read_back(executor_, first().size);
    if (size <= first().capacity / 8) return;
    settle(tally, false);
    const std::uint64_t words =
        size > first().capacity ? launch.grid.blocks() * launch.block.y / 32 : 0;
    for (std::uint64_t start = 0, step = first().capacity / 32; start < words; start += step) {
      requeue(launch, start, std::min(step, words - start));
      settle(tally, false);
    }
  }

  /// Empties the first queue, and of the others `all`, or those that are filling up.
  template <class Tally>
  void settle(const Tally& tally, bool all) {
    const Kernel kernel{"settle", settle_kernel<Tally>};
    for (std::size_t i = 0; i < kQueues; ++i) {
      const RayQueue& queue = queues_[i];
      const std::uint32_t count = std::min(read_back(executor_, queue.size), queue.capacity);
      if (count == 0 || (!all && i > 0 && count <= queue.capacity / 2)) continue;
      const Plan<2> launches =
          executor_.plan(kernel, {(count + kRaysPerBlock - 1) / kRaysPerBlock, kRaysPerBlock},
                         Block{1, kRaysPerBlock});
      for (auto next = launches.next({}); next; next = launches.next(next)) {
        executor_.launch(kernel, *next, batch_, static_cast<const QueuedRay*>(queue.rays), count,
                         static_cast<Effort>(i), queues_[(i + 1) % kQueues], tally);
      }
      fill(executor_, queue.size, 1, 0U);
    }
  }

  void requeue(const Launch<2>& launch, std::uint32_t start, std::size_t count) {
    const LeftOver bits = left_over();
    const RayQueue queue = first();
    executor_.for_each("queue rays again", count, [=] __device__(std::uint32_t i) {
      bits.requeue(start + i, launch.window, launch.grid, launch.block, queue);
    });
  }

 private:
  static constexpr std::size_t kQueues = 3;

  CudaExecutor& executor_;
  const RayBatch& batch_;
  Buffer<std::uint32_t> sizes_, words_;
  Buffer<QueuedRay> rays_;
  std::array<RayQueue, kQueues> queues_{};
};

}  // namespace rayface
