#include "cuda/cuda_shooter.cuh"

#include <algorithm>
#include <utility>

#include "kernels/cuda/shoot.cuh"
#include "launch/pace.hpp"

#ifndef WIDTH
#define WIDTH 32768
#endif
namespace rayface {
namespace {

/// The most emitters in a strip, which bounds the memory for their outlooks.
constexpr std::uint32_t kMaxStripWidth = WIDTH;

/// The search for outlooks is a chain of steps that no number of threads shortens. On the GPU a
/// step must therefore be repaid by the volley as a whole too.
int outlook_steps(const Volley& volley) {
  constexpr std::uint64_t kRaysPerStep = 1U << 16;
  return static_cast<int>(std::min<std::uint64_t>(volley.outlook_steps(),
                                                  volley.emitters * volley.rays / kRaysPerStep));
}

void find_outlooks(CudaExecutor& executor, const Volley& volley, const Launch<2>& strip,
                   Outlook* outlooks) {
  const std::uint64_t first = strip.window.first_column;
  const int steps = outlook_steps(volley);
  executor.for_each("find outlooks", strip.grid.x, [=] RF_SHARED(std::uint32_t i) {
    const Side emitter = volley.emitter(first + i);
    if (emitter != kNoSide) find_outlook(volley.scene, emitter, steps, outlooks[i]);
  });
}

/// Whole warps, and no more of them than there are rays for.
Block block_for(std::uint64_t rays) {
  const auto warps = (std::min<std::uint64_t>(rays, kRaysPerBlock) + kWarpSize - 1) / kWarpSize;
  return {1, static_cast<std::uint32_t>(warps * kWarpSize)};
}

Pace pace_for(const Device& device, Block block, std::uint64_t ray_cost) {
  // A multiprocessor traces this many rays through a tree in about 10 ms.
  constexpr std::uint64_t kFirstRays = 1U << 19;
  const auto processors = static_cast<std::uint64_t>(device.multiprocessors);
  return {processors * kFirstRays / block.threads() / ray_cost, processors};
}

}  // namespace

template <class Tally>
void CudaShooter::shoot(const Volley& volley, Method method, const Tally& tally,
                        const VolleyProgress& progress) {
  const bool with_tree = method == Method::bvh;
  const Kernel kernel{
      "shoot", with_tree ? shoot_kernel<Method::bvh, Tally> : shoot_kernel<Method::brute, Tally>};
  const Block block = block_for(volley.rays);

  // While the rays of one strip are traced, the outlooks of the next are found in a second stream.
  const std::size_t width = std::min<std::uint64_t>(volley.emitters, kMaxStripWidth);
  auto outlooks = allocate<Outlook>(width);
  auto next_outlooks = allocate<Outlook>(width);
  synchronize();
  const auto run_launch = [&](const Launch<2>& now, const std::optional<Launch<2>>& upcoming) {
    const bool opens_volley = now.window.first_column == 0 && now.window.first_row == 0;
    const bool closes_strip = upcoming && upcoming->window.first_row == 0;
    if (with_tree && opens_volley) find_outlooks(*this, volley, now, outlooks.data());
    if (with_tree && closes_strip) find_outlooks(beside_, volley, *upcoming, next_outlooks.data());
    launch(kernel, now, volley, outlooks.data(), tally);
    beside_.synchronize();
    synchronize();
    if (closes_strip) std::swap(outlooks, next_outlooks);
    ++stats_.launches;
    stats_.max_grid = {std::max(stats_.max_grid[0], now.grid.x),
                       std::max(stats_.max_grid[1], now.grid.y), 1};
  };
  const std::uint64_t cost = relative_ray_cost(volley.scene.faces.pair_count, method);
  run_paced(plan(kernel, {volley.emitters, volley.rays}, block, kMaxStripWidth),
            pace_for(device(), block, cost), run_launch, progress);
}

template void CudaShooter::shoot(const Volley&, Method, const CountTally&, const VolleyProgress&);

}  // namespace rayface
