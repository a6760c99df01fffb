#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/polygon/vector.hpp"

namespace rayface::polygon {

/// The outline of a face as seen along the axis nearest to its normal. It runs anticlockwise, with
/// coordinates below 2 in size. Nothing is rounded, so corners that coincide or line up still do.
[[nodiscard]] std::vector<Point2> flatten(std::span<const Point> vertices,
                                          std::span<const std::uint32_t> face);

}  // namespace rayface::polygon
