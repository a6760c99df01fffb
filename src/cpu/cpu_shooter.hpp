#pragma once

#include <tbb/task_arena.h>

#include <array>
#include <span>

#include "cpu/trace_run.hpp"
#include "exec/host_executor.hpp"
#include "kernels/tally/count_tally.hpp"
#include "launch/pace.hpp"
#include "query/volleys.hpp"

namespace rayface {

/// Adds the hits of a run, which starts at `item` of its volley, to the counters.
void tally_run(const CountTally& tally, Side emitter, const Index<2>& item,
               std::span<const Side> hits);

/// Traces volleys on the CPU. They are planned as on the GPU, with a run in place of a block.
class CpuShooter : public HostExecutor {
 public:
  explicit CpuShooter(TraceRun* trace_run) : trace_run_(trace_run) {}

  template <class Tally>
  void shoot(const Volley& volley, Method method, const Tally& tally,
             const VolleyProgress& progress) const {
    const std::uint64_t cost = relative_ray_cost(volley.scene.faces.pair_count, method);
    const Block block{1, static_cast<std::uint32_t>(std::max<std::uint64_t>(kMaxRun / cost, 16))};
    const DeviceLimits limits{kMaxRun, {1, kMaxRun, 1}, {kMaxGridExtent, kMaxGridExtent, 1}, 0};
    const Plan<2> plan({volley.emitters, volley.rays}, block, limits, {"shoot", kMaxRun, 0});
    const auto threads = static_cast<std::uint64_t>(tbb::this_task_arena::max_concurrency());

    const auto run_launch = [&](const Launch<2>& launch) {
      tbb::parallel_for(std::uint64_t{0}, launch.grid.blocks(), [&](std::uint64_t i) {
        const Grid place{static_cast<std::uint32_t>(i / launch.grid.y),
                         static_cast<std::uint32_t>(i % launch.grid.y)};
        const Index<2> item = launch.window.item(place, block, {0, 0, 0});
        const Run run{
            volley.emitter(item[0]), volley.first_ray + item[1],
            static_cast<std::uint32_t>(min<std::uint64_t>(block.y, volley.rays - item[1]))};
        if (run.emitter == kNoSide) return;
        std::array<Side, kMaxRun> hits;
        trace_run_(volley, method, run, hits.data());
        tally_run(tally, run.emitter, item, {hits.data(), run.rays});
      });
    };
    run_paced(plan, {64 * threads, 4 * threads}, run_launch, progress);
  }

  [[nodiscard]] static LaunchStats launch_stats() { return {}; }

 private:
  static constexpr std::uint32_t kMaxRun = 4096;

  TraceRun* trace_run_;
};

}  // namespace rayface
