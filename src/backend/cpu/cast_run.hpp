// Runs jobs (kernels/cast/jobs.hpp) on one CPU thread.
#pragma once

#include <algorithm>

#include "backend/cpu/instruction_sets.hpp"
#include "backend/cpu/wide_tree.hpp"
#include "kernels/geometry/scene_view.hpp"
#include "rayface/scene.hpp"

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
auto* cast_run_for(InstructionSet instructions) {
  // A node fills an AVX2 vector.
  return compiled_for(
      instructions, [](auto set) { return &cast_run<std::min(set(), InstructionSet::avx2), Job>; });
}

}  // namespace rayface
