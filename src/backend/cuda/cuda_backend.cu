#include "backend/cuda/cuda_backend.cuh"

#include <algorithm>

#include "backend/cuda/ray_queues.cuh"
#include "kernels/cuda/shoot.cuh"

namespace rayface {
namespace {

/// The search for entry nodes is a chain of steps that no number of threads shortens. On the GPU a
/// step must therefore be repaid by the ray batch as a whole too.
int entry_steps(const RayBatch& batch) {
  constexpr std::uint64_t kRaysPerStep = 1U << 16;
  return static_cast<int>(
      std::min<std::uint64_t>(entry_steps_for(batch.rays), batch.rows * batch.rays / kRaysPerStep));
}

void find_all_entry_nodes(CudaExecutor& executor, const RayBatch& batch, std::uint64_t first,
                          std::size_t count, EntryNodes* entry_nodes) {
  const int steps = entry_steps(batch);
  executor.for_each("find entry nodes", count, [=] RF_SHARED(std::uint32_t i) {
    const Emitter emitter = batch.emitter(first + i);
    if (emitter != Emitter::none) find_entry_nodes(batch, emitter, steps, entry_nodes[i]);
  });
}

/// The entry nodes of a range of a ray batch's emitters, wide enough to keep the card busy finding
/// them.
class EntryNodeWindow {
 public:
  EntryNodeWindow(CudaExecutor& executor, const RayBatch& batch)
      : executor_(executor),
        batch_(batch),
        entry_nodes_(executor.allocate<EntryNodes>(std::min(batch.rows, kMaxEmitters))) {}

  /// The entry nodes of a launch's columns. Launches must come in the order of their plan.
  const EntryNodes* of(const Launch<2>& launch) {
    const std::uint64_t column = launch.window.first_column;
    if (column + launch.grid.x > end_) {
      first_ = column;
      end_ = std::min(first_ + kMaxEmitters, batch_.rows);
      find_all_entry_nodes(executor_, batch_, first_, end_ - first_, entry_nodes_.data());
    }
    return entry_nodes_.data() + (column - first_);
  }

 private:
  static constexpr std::uint64_t kMaxEmitters = std::uint64_t{4} * kMaxGridExtent;

  CudaExecutor& executor_;
  const RayBatch& batch_;
  Buffer<EntryNodes> entry_nodes_;
  std::uint64_t first_ = 0, end_ = 0;
};

/// Whole warps, and no more of them than there are rays for.
Block block_for(std::uint64_t rays) {
  const auto warps = (std::min<std::uint64_t>(rays, kRaysPerBlock) + kWarpSize - 1) / kWarpSize;
  return {1, static_cast<std::uint32_t>(warps * kWarpSize)};
}

}  // namespace

template <class Tally>
void CudaBackend::shoot(const RayBatch& batch, Method method, const Tally& tally,
                        const ShareDone& progress) {
  const bool with_tree = method == Method::bvh;
  const Kernel kernel{
      "shoot", with_tree ? shoot_kernel<Method::bvh, Tally> : shoot_kernel<Method::brute, Tally>};
  EntryNodeWindow entry_nodes(*this, batch);
  RayQueues queues(*this, batch);
  const auto enqueue = [&](const Launch<2>& now) {
    launch(kernel, now, batch, with_tree ? entry_nodes.of(now) : nullptr, queues.first(),
           queues.left_over(), tally);
    queues.follow(now, tally);
  };
  trace(kernel, {batch.rows, batch.rays}, block_for(batch.rays),
        relative_ray_cost(batch.scene.faces.pair_count, method), enqueue, progress,
        RayQueues::kMostRaysPerLaunch);
  queues.settle(tally, true);
  synchronize();
}

template void CudaBackend::shoot(const RayBatch&, Method, const CountTally&, const ShareDone&);
template void CudaBackend::shoot(const RayBatch&, Method, const FactorTally&, const ShareDone&);
template void CudaBackend::shoot(const RayBatch&, Method, const SkyTally&, const ShareDone&);

}  // namespace rayface
