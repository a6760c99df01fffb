// Meshes built in code, for the tests and the benchmark. Faces keep the order in which they are
// given.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "kernels/math/vec3.hpp"
#include "rayface/mesh.hpp"

namespace rayface::shapes {

using Polygon = std::vector<Vec3d>;

/// Polygons that convert to a mesh.
struct Shape {
  std::vector<Polygon> faces;

  [[nodiscard]] Shape mapped(const std::function<Vec3d(const Vec3d&)>& move) const;
  [[nodiscard]] Shape moved(const Vec3d& offset) const;
  [[nodiscard]] Shape scaled(double factor) const;
  /// Turned about the origin, at random.
  [[nodiscard]] Shape tilted(std::uint64_t seed) const;
  /// As a file written with six decimals holds it.
  [[nodiscard]] Shape rounded() const;
  /// With fronts and backs swapped.
  [[nodiscard]] Shape reversed() const;
  /// With each polygon cut into a fan of triangles.
  [[nodiscard]] Shape fanned() const;

  /// Appends the faces of another shape.
  Shape& operator+=(const Shape& more);

  operator Mesh() const;  // NOLINT(google-explicit-constructor)
};

/// The faces of `a`, then those of `b`.
[[nodiscard]] Shape operator+(Shape a, const Shape& b);

/// A shape of one face.
[[nodiscard]] Shape face_through(Polygon corners);

/// A parallelogram of `cells` × `cells` quads, facing along u × v.
[[nodiscard]] Shape patch(const Vec3d& corner, const Vec3d& u, const Vec3d& v, int cells = 1);

/// A level square centred on the z axis, facing up.
[[nodiscard]] Shape square(double side, double z = 0, int cells = 1);

/// A level regular polygon centred on the z axis, facing up.
[[nodiscard]] Shape disc(double radius, double z, int corners);

/// Faces outward. Its walls come in the order -x, +x, -y, +y, -z, +z.
[[nodiscard]] Shape cuboid(const Vec3d& low, const Vec3d& high, int cells = 1);

/// The cube from 0 to 1, facing inward.
[[nodiscard]] Shape unit_room(int cells = 1);

/// A convex ball of `rings` × 2 `rings` flat faces around the origin, facing outward.
[[nodiscard]] Shape sphere(double radius, int rings);

/// Raises an anticlockwise outline at z = 0. Faces outward: the floor, the top, then each wall.
[[nodiscard]] Shape prism(const Polygon& outline, double height);

/// Triangles and parallelograms of many sizes up to `size`, strewn over the cube from -1 to 1.
[[nodiscard]] Shape scattered(int faces, double size, std::uint64_t seed);

}  // namespace rayface::shapes
