#pragma once

#include <span>

#include "check/layers.hpp"
#include "check/model.hpp"
#include "check/paths.hpp"
#include "check/topology.hpp"
#include "rayface/count.hpp"

namespace rayface::checking {

/// Of the faces that point the right way, those with no side or both sides in the radiation.
struct Visibility {
  Flags hidden, thin_sheets;
};

/// Paths tell what kind of place a component is in, and the two-sided `counts` which of its faces
/// it is true of.
[[nodiscard]] Visibility judge_visibility(const Model& model, const Grouping& components,
                                          std::span<const PathPair> pairs, const Flags& turned,
                                          std::span<const Layering> layers, const Counts& counts);

}  // namespace rayface::checking
