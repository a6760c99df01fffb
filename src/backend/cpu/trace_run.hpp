#pragma once

#include <cstdint>

#include "backend/cpu/instruction_sets.hpp"
#include "kernels/emit/ray_batch.hpp"

namespace rayface {

/// A run is consecutive rays of one emitter: what a CPU thread traces at a time.
struct Run {
  Side emitter;
  std::uint64_t first_ray;
  std::uint32_t rays;
};

/// Writes the side on which each ray of the run ends to `hits`.
template <InstructionSet>
void trace_run(const RayBatch& batch, Method method, const Run& run, Side* hits);

inline auto* trace_run_for(InstructionSet instructions) {
  return compiled_for(instructions, [](auto set) { return &trace_run<set>; });
}

}  // namespace rayface
