#include "mesh/polygon/quad.hpp"

#include <algorithm>

#include "kernels/math/vec3.hpp"

namespace rayface::polygon {
namespace {

/// A quad is bent if its diagonals pass each other by more than this share of the longer one. Six
/// digits round a coordinate of the quad's own size by up to 5e-6 of it.
constexpr double kBentShare = 1e-4;

struct QuadShape {
  /// For each diagonal, the lesser turn of the two corners that it cuts off.
  double least_turn_02, least_turn_13;
  /// How far 1-3 lies above 0-2, and the least that makes a bend. Both are times the normal.
  double rise, bent;
};

QuadShape measure(const std::array<Point, 4>& corners) {
  const auto corner = [&](unsigned i) { return bit_cast<Vec3d>(corners[i % 4]); };
  const Vec3d diagonal_02 = corner(2) - corner(0);
  const Vec3d diagonal_13 = corner(3) - corner(1);
  const Vec3d normal = cross(diagonal_02, diagonal_13);
  const auto turn_at = [&](unsigned i) {
    return dot(normal, cross(corner(i + 1) - corner(i), corner(i + 3) - corner(i)));
  };
  const double size = std::max(length(diagonal_02), length(diagonal_13));
  return {std::min(turn_at(1), turn_at(3)), std::min(turn_at(0), turn_at(2)),
          dot(normal, corner(1) - corner(0)), kBentShare * size * length(normal)};
}

}  // namespace

unsigned quad_cut_corner(const std::array<Point, 4>& corners, bool flip) {
  const QuadShape quad = measure(corners);
  if (quad.least_turn_02 <= 0) return quad.least_turn_13 > quad.least_turn_02 ? 1 : 0;
  if (quad.least_turn_13 <= 0) return 0;
  return (flip ? -quad.rise : quad.rise) > quad.bent ? 1 : 0;
}

bool is_flat_and_convex(const std::array<Point, 4>& corners) {
  const QuadShape quad = measure(corners);
  return quad.least_turn_02 > 0 && quad.least_turn_13 > 0 && abs(quad.rise) <= quad.bent;
}

}  // namespace rayface::polygon
