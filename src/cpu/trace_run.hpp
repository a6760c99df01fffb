#pragma once

#include <cstdint>
#include <vector>

#include "kernels/emit/volley.hpp"

namespace rayface {

/// A run is consecutive rays of one emitter: what a CPU thread traces at a time.
struct Run {
  Side emitter;
  std::uint64_t first_ray;
  std::uint32_t rays;
};

/// Writes the side on which each ray of the run ends to `hits`.
using TraceRun = void(const Volley& volley, Method method, const Run& run, Side* hits);

/// trace_run.cpp is compiled once for each of these.
TraceRun trace_run_baseline, trace_run_avx2, trace_run_avx512;

struct InstructionSet {
  const char* name;
  TraceRun* trace_run;
};

/// Those that this processor has, the fastest first. All give the same hits.
[[nodiscard]] std::vector<InstructionSet> instruction_sets();

}  // namespace rayface
