#include "cuda/cuda_shooter.cuh"

#include <algorithm>

#include "kernels/cuda/shoot.cuh"
#include "launch/pace.hpp"

namespace rayface {
namespace {

/// Finds the outlooks of `count` emitters, from `first` on.
void find_outlooks(CudaExecutor& executor, const Volley& volley, std::uint64_t first,
                   std::uint32_t count, Outlook* outlooks) {
  executor.for_each("find outlooks", count, [=] RF_SHARED(std::uint32_t i) {
    const Side emitter = volley.emitter(first + i);
    if (emitter != kNoSide)
      find_outlook(volley.scene, emitter, volley.outlook_steps(), outlooks[i]);
  });
}

}  // namespace

template <class Tally>
void CudaShooter::shoot(const Volley& volley, Method method, const Tally& tally,
                        const VolleyProgress& progress) {
  const bool with_tree = method == Method::bvh;
  const Kernel kernel{
      "shoot", with_tree ? shoot_kernel<Method::bvh, Tally> : shoot_kernel<Method::brute, Tally>};
  const auto warps =
      static_cast<unsigned>(std::min<std::uint64_t>(volley.rays + kWarpSize - 1, kRaysPerBlock)) /
      kWarpSize;
  const Block block{1, warps * kWarpSize};
  const auto outlooks = allocate<Outlook>(std::min<std::uint64_t>(volley.emitters, kMaxGridExtent));

  const auto run_launch = [&](const Launch<2>& next) {
    if (with_tree && next.window.first_row == 0) {
      find_outlooks(*this, volley, next.window.first_column, next.grid.x, outlooks.data());
    }
    launch(kernel, next, volley, outlooks.data(), tally);
    synchronize();
    ++stats_.launches;
    stats_.max_grid = {std::max(stats_.max_grid[0], next.grid.x),
                       std::max(stats_.max_grid[1], next.grid.y), 1};
  };
  // A multiprocessor traces this many rays through a tree in about 10 ms.
  constexpr std::uint64_t kFirstRays = 1U << 19;
  const std::uint64_t processors = device().multiprocessors;
  const std::uint64_t cost = relative_ray_cost(volley.scene.faces.pair_count, method);
  run_paced(plan(kernel, {volley.emitters, volley.rays}, block),
            {processors * kFirstRays / block.y / cost, processors}, run_launch, progress);
}

template void CudaShooter::shoot(const Volley&, Method, const CountTally&, const VolleyProgress&);

}  // namespace rayface
