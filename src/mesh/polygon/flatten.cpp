#include "mesh/polygon/flatten.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "mesh/polygon/area_vector.hpp"

namespace rayface::polygon {
namespace {

/// Scales by a power of two, which is exact and keeps products from overflowing in any unit.
std::vector<Point> scaled_corners(std::span<const Point> vertices,
                                  std::span<const std::uint32_t> face) {
  std::vector<Point> corners;
  corners.reserve(face.size());
  double largest = std::numeric_limits<double>::min();
  for (const std::uint32_t vertex : face) {
    for (const double x : corners.emplace_back(vertices[vertex])) {
      largest = std::max(largest, std::abs(x));
    }
  }
  const double scale = std::ldexp(1.0, -std::ilogb(largest));
  for (Point& corner : corners) {
    for (double& x : corner) x *= scale;
  }
  return corners;
}

}  // namespace

std::vector<Point2> flatten(std::span<const Point> vertices, std::span<const std::uint32_t> face) {
  const std::vector<Point> corners = scaled_corners(vertices, face);
  const auto normal = bit_cast<Point>(twice_area_vector(
      corners.size(), [&](std::size_t i) { return bit_cast<Vec3d>(corners[i]); }));
  std::size_t along = 0;
  for (std::size_t axis = 1; axis < 3; ++axis) {
    if (std::abs(normal[axis]) > std::abs(normal[along])) along = axis;
  }
  std::size_t u = (along + 1) % 3;
  std::size_t v = (along + 2) % 3;
  if (normal[along] < 0) std::swap(u, v);

  std::vector<Point2> outline;
  outline.reserve(corners.size());
  for (const Point& corner : corners) outline.push_back({corner[u], corner[v]});
  return outline;
}

}  // namespace rayface::polygon
