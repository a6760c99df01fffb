// What a CPU thread traces at a time, compiled for each instruction set.
#pragma once

#include <algorithm>
#include <cstdint>

#include "backend/cpu/instruction_sets.hpp"
#include "backend/cpu/wide_tree.hpp"
#include "kernels/cast/jobs.hpp"

namespace rayface {

/// A run is consecutive rays of one emitter.
struct Run {
  Emitter emitter;
  std::uint64_t first_ray;
  std::uint32_t rays;
};

/// Writes the side on which each ray of the run ends to `hits`.
template <InstructionSet>
void trace_run(const RayBatch& batch, Method method, const Run& run, Side* hits);

inline auto* trace_run_for(InstructionSet instructions) {
  return compiled_for(instructions, [](auto set) { return &trace_run<set>; });
}

/// A scene as the CPU casts rays into it.
struct CastScene {
  SceneView view;
  Method method;
  /// Null where there is no wide tree, or no vector to hold its nodes.
  const WideNode* wide;
};

/// Does a job for the rays from `first` up to `end`. It is instantiated for each job.
template <InstructionSet, Job J>
void cast_run(const CastScene& scene, const J& job, std::uint64_t first, std::uint64_t end);

template <Job J>
auto* cast_run_for(InstructionSet instructions) {
  // A node fills an AVX2 vector.
  return compiled_for(instructions,
                      [](auto set) { return &cast_run<std::min(set(), InstructionSet::avx2), J>; });
}

}  // namespace rayface
