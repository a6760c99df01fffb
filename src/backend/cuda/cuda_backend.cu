#include "backend/cuda/cuda_backend.cuh"

#include <algorithm>

#include "kernels/cuda/factor_tally.cuh"
#include "kernels/cuda/shoot.cuh"
#include "kernels/cuda/sky_tally.cuh"

namespace rayface {
namespace {

/// The search for outlooks is a chain of steps that no number of threads shortens. On the GPU a
/// step must therefore be repaid by the ray batch as a whole too.
int outlook_steps(const RayBatch& batch) {
  constexpr std::uint64_t kRaysPerStep = 1U << 16;
  return static_cast<int>(
      std::min<std::uint64_t>(batch.outlook_steps(), batch.emitters * batch.rays / kRaysPerStep));
}

void find_outlooks(CudaExecutor& executor, const RayBatch& batch, std::uint64_t first,
                   std::size_t count, Outlook* outlooks) {
  const int steps = outlook_steps(batch);
  executor.for_each("find outlooks", count, [=] RF_SHARED(std::uint32_t i) {
    const Side emitter = batch.emitter(first + i);
    if (emitter != kNoSide) find_outlook(batch.scene, emitter, steps, outlooks[i]);
  });
}

/// The outlooks of a range of a ray batch's emitters, wide enough to keep the card busy finding
/// them.
class OutlookWindow {
 public:
  OutlookWindow(CudaExecutor& executor, const RayBatch& batch)
      : executor_(executor),
        batch_(batch),
        outlooks_(executor.allocate<Outlook>(std::min(batch.emitters, kMaxEmitters))) {}

  /// The outlooks of a launch's columns. Launches must come in the order of their plan.
  const Outlook* of(const Launch<2>& launch) {
    const std::uint64_t column = launch.window.first_column;
    if (column + launch.grid.x > end_) {
      first_ = column;
      end_ = std::min(first_ + kMaxEmitters, batch_.emitters);
      find_outlooks(executor_, batch_, first_, end_ - first_, outlooks_.data());
    }
    return outlooks_.data() + (column - first_);
  }

 private:
  static constexpr std::uint64_t kMaxEmitters = std::uint64_t{4} * kMaxGridExtent;

  CudaExecutor& executor_;
  const RayBatch& batch_;
  Buffer<Outlook> outlooks_;
  std::uint64_t first_ = 0, end_ = 0;
};

/// Whole warps, and no more of them than there are rays for.
Block block_for(std::uint64_t rays) {
  const auto warps = (std::min<std::uint64_t>(rays, kRaysPerBlock) + kWarpSize - 1) / kWarpSize;
  return {1, static_cast<std::uint32_t>(warps * kWarpSize)};
}

template <class Tally>
auto shoot_kernel_for(const Faces& faces, Method method) {
  if (method == Method::brute) return &shoot_kernel<Method::brute, Rarities::minded, Tally>;
  if (faces.piles != nullptr || faces.reciprocal)
    return &shoot_kernel<Method::bvh, Rarities::minded, Tally>;
  return &shoot_kernel<Method::bvh, Rarities::ignored, Tally>;
}

}  // namespace

template <class Tally>
void CudaBackend::shoot(const RayBatch& batch, Method method, const Tally& tally,
                        const ShareDone& progress) {
  const bool with_tree = method == Method::bvh;
  const Kernel kernel{"shoot", shoot_kernel_for<Tally>(batch.scene.faces, method)};
  OutlookWindow outlooks(*this, batch);
  const auto enqueue = [&](const Launch<2>& now) {
    launch(kernel, now, batch, with_tree ? outlooks.of(now) : nullptr, tally);
  };
  trace(kernel, {batch.emitters, batch.rays}, block_for(batch.rays),
        relative_ray_cost(batch.scene.faces.pair_count, method), enqueue, progress);
}

template void CudaBackend::shoot(const RayBatch&, Method, const CountTally&, const ShareDone&);
template void CudaBackend::shoot(const RayBatch&, Method, const FactorTally&, const ShareDone&);
template void CudaBackend::shoot(const RayBatch&, Method, const SkyTally&, const ShareDone&);

}  // namespace rayface
