#include "polygon/quad.hpp"

#include <algorithm>

#include "kernels/math/vec3.hpp"

namespace rayface::polygon {
namespace {

/// A quad is bent if its diagonals pass each other by more than this share of the longer one. Six
/// digits round a coordinate of the quad's own size by up to 5e-6 of it.
constexpr double kBentShare = 1e-4;

}  // namespace

unsigned quad_cut_corner(const std::array<Point, 4>& corners, bool flip) {
  const auto corner = [&](unsigned i) { return bit_cast<Vec3d>(corners[i % 4]); };
  const Vec3d diagonal_02 = corner(2) - corner(0);
  const Vec3d diagonal_13 = corner(3) - corner(1);
  const Vec3d normal = cross(diagonal_02, diagonal_13);
  const auto turn_at = [&](unsigned i) {
    return dot(normal, cross(corner(i + 1) - corner(i), corner(i + 3) - corner(i)));
  };

  // Each diagonal cuts off the two corners that it does not touch.
  const double least_turn_02 = std::min(turn_at(1), turn_at(3));
  const double least_turn_13 = std::min(turn_at(0), turn_at(2));
  if (least_turn_02 <= 0) return least_turn_13 > least_turn_02 ? 1 : 0;
  if (least_turn_13 <= 0) return 0;

  // Both diagonals are square to the normal, so this is how far 1-3 lies above 0-2, times |normal|.
  const double rise = dot(normal, corner(1) - corner(0));
  const double size = std::max(length(diagonal_02), length(diagonal_13));
  return (flip ? -rise : rise) > kBentShare * size * length(normal) ? 1 : 0;
}

}  // namespace rayface::polygon
