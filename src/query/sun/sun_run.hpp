// What a CPU thread does at a time for the `sun` query, compiled for each instruction set.
#pragma once

#include <span>

#include "backend/cpu/instruction_sets.hpp"
#include "backend/cpu/tally.hpp"
#include "kernels/tally/sky_tally.hpp"
#include "kernels/tally/sun_tally.hpp"
#include "rayface/scene.hpp"

namespace rayface {

/// A range of one row's rays, toward each of some suns.
struct SunRun {
  std::uint64_t row;
  std::uint64_t first_ray, end_ray;
  std::span<const Sun> suns;
};

template <InstructionSet>
void trace_sun_run(const RayBatch& batch, Method method, const SunRun& run, const SunTally& tally);

/// Tallies the escaped rays of a run.
template <InstructionSet>
void tally_sky_run(const SkyTally& tally, const RayBatch& batch, const TracedRun& run);

}  // namespace rayface
