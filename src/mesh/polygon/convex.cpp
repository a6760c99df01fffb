#include "mesh/polygon/convex.hpp"

#include <cmath>
#include <utility>

#include "mesh/polygon/area_vector.hpp"

namespace rayface::polygon {
namespace {

/// The part of a polygon on the side of a plane that `normal` points to. Empty if it has no area.
Convex clip(const Convex& polygon, const Vec3d& point, const Vec3d& normal) {
  const auto height = [&](const Vec3d& corner) {
    // A corner that only rounding takes off the plane must not give rise to a sliver.
    const double exact = dot(corner - point, normal);
    const double rounding = 0x1p-48 * length(normal) * (length(corner) + length(point));
    return std::abs(exact) > rounding ? exact : 0;
  };
  Convex part;
  bool has_area = false;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3d& from = polygon[i];
    const Vec3d& to = polygon[(i + 1) % polygon.size()];
    const double start = height(from);
    const double end = height(to);
    has_area = has_area || start > 0;
    if (start >= 0) part.push_back(from);
    if (start * end < 0) part.push_back(from + (to - from) * (start / (start - end)));
  }
  return has_area ? part : Convex{};
}

/// Returns the part of a polygon that is in the hole, and lists the parts that are not.
Convex split(Convex polygon, const Convex& hole, std::vector<Convex>& outside) {
  const Vec3d normal = area_vector(hole);
  for (std::size_t i = 0; i < hole.size(); ++i) {
    const Vec3d inward = cross(normal, hole[(i + 1) % hole.size()] - hole[i]);
    if (length(inward) == 0) continue;  // A repeated corner.
    if (Convex part = clip(polygon, hole[i], -inward); !part.empty()) {
      outside.push_back(std::move(part));
    }
    polygon = clip(polygon, hole[i], inward);
  }
  return polygon;
}

}  // namespace

Vec3d area_vector(const Convex& polygon) {
  return twice_area_vector(polygon.size(), [&](std::size_t i) { return polygon[i]; }) * 0.5;
}

bool is_convex(const Convex& polygon) {
  const Vec3d normal = area_vector(polygon);
  const auto corner = [&](std::size_t i) { return polygon[i % polygon.size()]; };
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3d turn = cross(corner(i + 1) - corner(i), corner(i + 2) - corner(i + 1));
    if (dot(turn, normal) < -1e-5 * dot(normal, normal)) return false;
  }
  return true;
}

double subtract(std::vector<Convex>& pieces, const Convex& hole) {
  std::vector<Convex> left;
  double lost = 0;
  for (Convex& piece : pieces) {
    std::vector<Convex> outside;
    const Convex inside = split(piece, hole, outside);
    // A piece that the hole misses stays whole.
    if (inside.empty()) outside = {std::move(piece)};
    left.insert(left.end(), outside.begin(), outside.end());
    lost += length(area_vector(inside));
  }
  pieces = std::move(left);
  return lost;
}

}  // namespace rayface::polygon
