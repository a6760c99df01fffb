#include "rayface/up.hpp"

#include <limits>

#include "mesh/polygon/area_vector.hpp"

namespace rayface {
namespace {

/// What a mesh's faces add up to, along each axis.
struct Shape {
  Vec3d low = splat(std::numeric_limits<double>::infinity());
  Vec3d high = -low;
  double area = 0;
  /// The sum of the area vectors, which is 0 for closed bodies.
  Vec3d opening{};
  /// The area that is slanted to the axis, and looks along it or against it.
  Array<double, 3> slanted_along{}, slanted_against{};

  void add(const Mesh& mesh, std::span<const std::uint32_t> face) {
    const auto corner = [&](std::size_t i) { return bit_cast<Vec3d>(mesh.vertices[face[i]]); };
    for (std::size_t i = 0; i < face.size(); ++i) {
      low = lower(low, corner(i));
      high = upper(high, corner(i));
    }
    const Vec3d vector = polygon::twice_area_vector(face.size(), corner);
    const double size = length(vector);
    area += size;
    opening = opening + vector;
    for (int axis = 0; axis < 3; ++axis) {
      const double along = abs(vector[axis]);
      if (along <= 0.05 * size || along >= 0.998 * size) continue;
      (vector[axis] > 0 ? slanted_along : slanted_against)[axis] += size;
    }
  }

  /// How many signs say that `axis` is up rather than `rival`, less those that say it is not.
  [[nodiscard]] int votes(int axis, int rival) const {
    const Vec3d size = high - low;
    const bool flat = 4 * size[axis] < min(size.x, size[rival]);
    // More than a room that lacks one wall, and along this axis alone.
    const bool open = abs(opening[axis]) > max(0.25 * area, 0.9 * length(opening));
    // Roofs and hills slant one way only. Walls, seen along the wrong axis, slant both ways.
    const auto leaning = [&](int i) { return min(slanted_along[i], slanted_against[i]); };
    const bool plumb = leaning(rival) > max(0.005 * area, 1.5 * leaning(axis));
    return (flat ? 1 : 0) + (plumb ? 1 : 0) + (!open ? 0 : opening[axis] > 0 ? 1 : -1);
  }
};

}  // namespace

std::optional<Up> guess_up(const Mesh& mesh) {
  Shape shape;
  for (std::size_t face = 0; face < mesh.face_count(); ++face) shape.add(mesh, mesh.face(face));
  // A lone plane may be a floor, a wall or a tilted panel.
  if (length(shape.opening) >= (1 - 1e-9) * shape.area) return std::nullopt;
  const int lead_of_z = shape.votes(2, 1) - shape.votes(1, 2);
  if (lead_of_z == 0) return std::nullopt;
  return lead_of_z > 0 ? Up::z : Up::y;
}

}  // namespace rayface
