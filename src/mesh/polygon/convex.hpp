// Cuts holes in flat convex polygons.
#pragma once

#include <vector>

#include "kernels/math/vec3.hpp"

namespace rayface::polygon {

/// The corners of a flat convex polygon.
using Convex = std::vector<Vec3d>;

/// Along the front's normal, and as long as the area is large.
[[nodiscard]] Vec3d area_vector(const Convex& polygon);

/// Whether it turns one way throughout, to within the rounding of a text file.
[[nodiscard]] bool is_convex(const Convex& polygon);

/// Replaces the pieces by convex pieces of what lies outside `hole`, which is in their plane.
/// Returns the area that they lost.
double subtract(std::vector<Convex>& pieces, const Convex& hole);

}  // namespace rayface::polygon
