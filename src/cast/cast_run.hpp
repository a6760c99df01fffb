// Runs jobs on the CPU.
#pragma once

#include "cast/wide_tree.hpp"
#include "cpu/cpu_shooter.hpp"
#include "scene/prepared.hpp"

namespace rayface {

/// A scene as the CPU casts rays into it.
struct CastScene {
  SceneView view;
  Method method;
  /// Null where there is no wide tree, or no vector to hold its nodes.
  const WideNode* wide;
};

/// Does a job for the rays from `first` up to `end`. It is instantiated for each job.
template <InstructionSet, class Job>
void cast_run(const CastScene& scene, const Job& job, std::uint64_t first, std::uint64_t end);

template <class Job>
void run_job(CpuShooter& shooter, const PreparedScene& scene, std::uint64_t rays, const Job& job,
             const VolleyProgress& progress) {
  const bool has_vectors = shooter.instructions() != InstructionSet::baseline;
  const CastScene cast_scene{scene.view(), scene.method, has_vectors ? wide_nodes(scene) : nullptr};
  const auto run = compiled_for(shooter.instructions(), [](auto set) {
    // A node fills an AVX2 vector.
    return &cast_run<std::min(set(), InstructionSet::avx2), Job>;
  });
  const std::uint32_t length =
      CpuShooter::run_length(relative_ray_cost(cast_scene.view.faces.pair_count, scene.method));
  const auto run_from = [&](const Index<1>& item) {
    run(cast_scene, job, item[0], std::min(item[0] + length, rays));
  };
  CpuShooter::trace<1>({rays}, {length}, run_from, progress);
}

}  // namespace rayface
