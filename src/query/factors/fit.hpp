// Whether a matrix that was made earlier can stand in for a scene's rays.
#pragma once

#include "rayface/view_factors.hpp"

namespace rayface::factors {

/// As ViewFactors::geometry has it. Names, materials and the numbers of vertices do not bear on it.
[[nodiscard]] std::uint64_t fingerprint(const Scene& scene);

/// Whether the arrays have the sizes, the order and the ranges that ViewFactors promises.
[[nodiscard]] bool is_well_formed(const ViewFactors& matrix);

/// Takes what is buried out of the sinks, so that each row's exchange areas add up to its open
/// area. Throws InputError, with the reason, unless it is the scene's own matrix by face, per whole
/// or open area, closed and reciprocal.
[[nodiscard]] ViewFactors fit_to_open_parts(const ViewFactors& matrix, const Scene& scene,
                                            bool two_sided);

}  // namespace rayface::factors
