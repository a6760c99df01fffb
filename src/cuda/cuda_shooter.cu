#include "cuda/cuda_shooter.cuh"

#include <algorithm>

#include "kernels/cuda/factor_tally.cuh"
#include "kernels/cuda/shoot.cuh"
#include "kernels/cuda/sky_tally.cuh"

namespace rayface {
namespace {

/// The search for outlooks is a chain of steps that no number of threads shortens. On the GPU a
/// step must therefore be repaid by the volley as a whole too.
int outlook_steps(const Volley& volley) {
  constexpr std::uint64_t kRaysPerStep = 1U << 16;
  return static_cast<int>(std::min<std::uint64_t>(volley.outlook_steps(),
                                                  volley.emitters * volley.rays / kRaysPerStep));
}

void find_outlooks(CudaExecutor& executor, const Volley& volley, std::uint64_t first,
                   std::size_t count, Outlook* outlooks) {
  const int steps = outlook_steps(volley);
  executor.for_each("find outlooks", count, [=] RF_SHARED(std::uint32_t i) {
    const Side emitter = volley.emitter(first + i);
    if (emitter != kNoSide) find_outlook(volley.scene, emitter, steps, outlooks[i]);
  });
}

/// The outlooks of a range of a volley's emitters, wide enough to keep the card busy finding them.
class OutlookWindow {
 public:
  OutlookWindow(CudaExecutor& executor, const Volley& volley)
      : executor_(executor),
        volley_(volley),
        outlooks_(executor.allocate<Outlook>(std::min(volley.emitters, kMaxEmitters))) {}

  /// The outlooks of a launch's columns. Launches must come in the order of their plan.
  const Outlook* of(const Launch<2>& launch) {
    const std::uint64_t column = launch.window.first_column;
    if (column + launch.grid.x > end_) {
      first_ = column;
      end_ = std::min(first_ + kMaxEmitters, volley_.emitters);
      find_outlooks(executor_, volley_, first_, end_ - first_, outlooks_.data());
    }
    return outlooks_.data() + (column - first_);
  }

 private:
  static constexpr std::uint64_t kMaxEmitters = std::uint64_t{4} * kMaxGridExtent;

  CudaExecutor& executor_;
  const Volley& volley_;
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
void CudaShooter::shoot(const Volley& volley, Method method, const Tally& tally,
                        const VolleyProgress& progress) {
  const bool with_tree = method == Method::bvh;
  const Kernel kernel{"shoot", shoot_kernel_for<Tally>(volley.scene.faces, method)};
  OutlookWindow outlooks(*this, volley);
  const auto enqueue = [&](const Launch<2>& now) {
    launch(kernel, now, volley, with_tree ? outlooks.of(now) : nullptr, tally);
  };
  trace(kernel, {volley.emitters, volley.rays}, block_for(volley.rays),
        relative_ray_cost(volley.scene.faces.pair_count, method), enqueue, progress);
}

template void CudaShooter::shoot(const Volley&, Method, const CountTally&, const VolleyProgress&);
template void CudaShooter::shoot(const Volley&, Method, const FactorTally&, const VolleyProgress&);
template void CudaShooter::shoot(const Volley&, Method, const SkyTally&, const VolleyProgress&);

}  // namespace rayface
