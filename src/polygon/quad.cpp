#include "polygon/quad.hpp"

#include <algorithm>
#include <cmath>

#include "polygon/vector.hpp"

namespace rayface::polygon {
namespace {

/// A quad is bent if its diagonals pass each other by more than this share of the longer one. Six
/// digits round a coordinate of the quad's own size by up to 5e-6 of it.
constexpr double kBentShare = 1e-4;

}  // namespace

unsigned quad_cut_corner(const std::array<Point, 4>& corners, bool flip) {
  const Point diagonal_02 = minus(corners[2], corners[0]);
  const Point diagonal_13 = minus(corners[3], corners[1]);
  const Point normal = cross(diagonal_02, diagonal_13);
  const auto turn_at = [&](unsigned i) {
    const Point& corner = corners[i];
    return dot(normal,
               cross(minus(corners[(i + 1) % 4], corner), minus(corners[(i + 3) % 4], corner)));
  };

  // Each diagonal cuts off the two corners that it does not touch.
  const double least_turn_02 = std::min(turn_at(1), turn_at(3));
  const double least_turn_13 = std::min(turn_at(0), turn_at(2));
  if (least_turn_02 <= 0) return least_turn_13 > least_turn_02 ? 1 : 0;
  if (least_turn_13 <= 0) return 0;

  // Both diagonals are square to the normal, so this is how far 1-3 lies above 0-2, times |normal|.
  const double rise = dot(normal, minus(corners[1], corners[0]));
  const double size =
      std::sqrt(std::max(dot(diagonal_02, diagonal_02), dot(diagonal_13, diagonal_13)));
  return (flip ? -rise : rise) > kBentShare * size * std::sqrt(dot(normal, normal)) ? 1 : 0;
}

}  // namespace rayface::polygon
