#pragma once

#include <array>
#include <bit>
#include <span>

#include "backend/backend.hpp"
#include "backend/cpu/runs.hpp"
#include "backend/cpu/tally.hpp"
#include "backend/host_executor.hpp"
#include "backend/pace.hpp"
#include "backend/threads.hpp"

namespace rayface {

/// Traces rays on the CPU.
class CpuBackend : public HostExecutor {
 public:
  /// The most rays in a run.
  static constexpr std::uint32_t kMaxRun = 4096;

  /// The wide tree is that of the scene that it will trace. Without one, single rays are slower.
  explicit CpuBackend(InstructionSet instructions, WideTree* wide_tree = nullptr)
      : instructions_(instructions), wide_tree_(wide_tree) {}

  [[nodiscard]] InstructionSet instructions() const { return instructions_; }

  template <RunTally Tally>
  void shoot(const RayBatch& batch, Method method, const Tally& tally,
             const ShareDone& progress) const {
    if (method == Method::bvh && batch.rays <= kFewRays) {
      const CastScene scene = cast_scene(batch.scene, method);
      if (scene.wide != nullptr) return shoot_singly(scene, batch, tally, progress);
    }
    const auto trace_copy = trace_run_for(instructions_);
    const std::uint32_t length =
        run_length(relative_ray_cost(batch.scene.faces.pair_count, method));
    const auto run_from = [&](const Index<2>& item) {
      const Run run{batch.emitter(item[0]), batch.first_ray + item[1],
                    static_cast<std::uint32_t>(min<std::uint64_t>(length, batch.rays - item[1]))};
      if (run.emitter == Emitter::none) return;
      std::array<Side, kMaxRun> hits;
      trace_copy(batch, method, run, hits.data());
      tally_run(tally, batch, TracedRun{run.emitter, item, {hits.data(), run.rays}});
    };
    trace<2>({batch.rows, batch.rays}, {1, length}, run_from, progress);
  }

  /// Does a job for each of so many rays.
  template <Job J>
  void run_job(const SceneView& view, Method method, std::uint64_t rays, const J& job,
               const ShareDone& progress) const {
    const CastScene scene = cast_scene(view, method);
    const auto run = cast_run_for<J>(instructions_);
    const std::uint32_t length =
        std::min(run_length(relative_ray_cost(view.faces.pair_count, method)), fair_share(rays));
    const auto run_from = [&](const Index<1>& item) {
      run(scene, job, item[0], std::min(item[0] + length, rays));
    };
    trace<1>({rays}, {length}, run_from, progress);
  }

  /// The rays for a run, where `ray_cost` is as `relative_ray_cost` gives it.
  [[nodiscard]] static std::uint32_t run_length(std::uint64_t ray_cost) {
    return static_cast<std::uint32_t>(std::max<std::uint64_t>(kMaxRun / ray_cost, 16));
  }

  /// Covers a domain as the GPU does, with one thread's run of rays in place of a block.
  /// `run_from(Index)` is given the first item of each.
  template <int Rank, class RunFrom>
  static void trace(Index<Rank> domain, Block run, RunFrom run_from, const ShareDone& progress) {
    const DeviceLimits limits{
        kMaxRun, {kMaxRun, kMaxRun, kMaxRun}, {kMaxGridExtent, kMaxGridExtent, 1}, 0};
    const auto run_launch = [&](const Launch<Rank>& launch) {
      parallel_for(launch.grid.blocks(), [&](std::uint64_t i) {
        const Grid place{static_cast<std::uint32_t>(i / launch.grid.y),
                         static_cast<std::uint32_t>(i % launch.grid.y)};
        const Index<Rank> item = launch.window.item(place, run, {0, 0, 0});
        if (launch.window.contains(item)) run_from(item);
      });
    };
    const auto threads = threads_at_hand();
    run_paced(Plan<Rank>(domain, run, limits, {"trace", kMaxRun, 0}), {64 * threads, 4 * threads},
              run_launch, progress);
  }

  [[nodiscard]] static LaunchStats launch_stats() { return {}; }

 private:
  /// So few rays of one face run too far apart for packets, and would not repay entry nodes.
  static constexpr std::uint64_t kFewRays = 24;

  /// The longest run of single rays that leaves each thread several, out of so many rays.
  [[nodiscard]] static std::uint32_t fair_share(std::uint64_t rays) {
    constexpr std::uint64_t kLeastRun = 128;
    const auto threads = threads_at_hand();
    return static_cast<std::uint32_t>(
        std::clamp<std::uint64_t>(std::bit_floor(rays / (4 * threads)), kLeastRun, kMaxRun));
  }

  [[nodiscard]] CastScene cast_scene(const SceneView& view, Method method) const {
    const bool is_wide = wide_tree_ != nullptr && instructions_ != InstructionSet::baseline;
    return {view, method, is_wide ? wide_tree_->nodes(view.tree) : nullptr};
  }

  /// Here a run is all the rays of several emitters.
  template <RunTally Tally>
  void shoot_singly(const CastScene& scene, const RayBatch& batch, const Tally& tally,
                    const ShareDone& progress) const {
    const auto run = cast_run_for<EmittedHitsJob>(instructions_);
    const auto height =
        static_cast<std::uint32_t>(fair_share(batch.rows * batch.rays) / batch.rays);
    const auto run_from = [&](const Index<1>& item) {
      const auto emitters = min<std::uint64_t>(height, batch.rows - item[0]);
      std::array<Side, kMaxRun> hits;
      run(scene, {{batch, item[0] * batch.rays}, {hits.data()}}, 0, emitters * batch.rays);
      for (std::uint64_t i = 0; i < emitters; ++i) {
        const Emitter emitter = batch.emitter(item[0] + i);
        if (emitter == Emitter::none) continue;
        tally_run(tally, batch,
                  TracedRun{emitter, {item[0] + i, 0}, {&hits[i * batch.rays], batch.rays}});
      }
    };
    trace<1>({batch.rows}, {height}, run_from, progress);
  }

  InstructionSet instructions_;
  WideTree* wide_tree_;
};

static_assert(TracingBackend<CpuBackend>);

}  // namespace rayface
