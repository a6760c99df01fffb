// Runs jobs on the CPU.
#pragma once

#include "cast/wide_tree.hpp"
#include "cpu/cpu_shooter.hpp"
#include "scene/prepared.hpp"

namespace rayface {

/// Does a job for the rays from `first` up to `end`. It is instantiated for each job.
template <InstructionSet, class Job>
void cast_run(const WideScene& scene, Method method, const Job& job, std::uint64_t first,
              std::uint64_t end);

template <class Job>
void run_job(CpuShooter& shooter, const PreparedScene& scene, std::uint64_t rays, const Job& job,
             const VolleyProgress& progress) {
  const WideScene wide = wide_view(scene);
  const auto run = compiled_for(shooter.instructions(), [](auto set) {
    // A node fills an AVX2 vector.
    return &cast_run<std::min(set(), InstructionSet::avx2), Job>;
  });
  const std::uint32_t length =
      CpuShooter::run_length(4 * relative_ray_cost(wide.faces.pair_count, scene.method));
  const auto run_from = [&](const Index<1>& item) {
    run(wide, scene.method, job, item[0], std::min(item[0] + length, rays));
  };
  CpuShooter::trace<1>({rays}, {length}, run_from, progress);
}

}  // namespace rayface
