// Compares rayface's per-ray table with Embree. Total hits alone would not do: in a closed scene, a
// ray that wrongly passes one face still hits another.
#pragma once

#include <atomic>
#include <optional>

#include "bench/embree/embree_scene.hpp"
#include "bench/embree/framed_mesh.hpp"

namespace rayface::bench {

/// Whether a point is within `reach` and a few epsilons of a triangle's plane.
inline bool is_near_plane(const Triangle<double>& triangle, const Vec3d& point, double reach = 0) {
  const Vec3d normal = triangle.area_vector();
  return abs(dot(point - triangle.a, normal)) < (reach + 3 * triangle.epsilon()) * length(normal);
}

/// Whether a line passes within an epsilon of the line of one of a triangle's edges.
inline bool grazes_edge(Triangle<double> triangle, const Vec3d& origin, const Vec3d& direction) {
  for (int edge = 0; edge < 3; ++edge, triangle = triangle.turned()) {
    const Vec3d across = cross(direction, triangle.b - triangle.a);
    if (abs(dot(origin - triangle.a, across)) < triangle.epsilon() * length(across)) return true;
  }
  return false;
}

/// Where a line meets a triangle's plane.
inline Vec3d meeting(const Triangle<double>& triangle, const Vec3d& origin,
                     const Vec3d& direction) {
  const Vec3d normal = triangle.area_vector();
  return origin + direction * (dot(triangle.a - origin, normal) / dot(direction, normal));
}

class Audit {
 public:
  Audit(const FramedMesh& mesh, const EmbreeScene& embree) : mesh_(mesh), embree_(embree) {}

  /// Takes a ray with the face on which rayface ended it. Threads may call it together.
  void add(const PlainRay& ray, std::int32_t ours) {
    const std::optional<std::uint32_t> triangle = embree_.first_hit(ray);
    const std::int32_t theirs = triangle ? mesh_.face_of[*triangle] : kEscaped;
    if (ours == theirs) return;
    ++(is_close_call(ray, ours, theirs) || is_close_call(ray, theirs, ours) ? explained
                                                                            : unexplained);
  }

  /// The rays that end on different faces, with and without a close call.
  std::atomic<std::uint64_t> explained = 0, unexplained = 0;

 private:
  /// Whether the face touches the ray's origin, is grazed at an edge, or is met in the plane of
  /// the rival. There rayface follows its rules, and Embree its rounding.
  [[nodiscard]] bool is_close_call(const PlainRay& ray, std::int32_t face,
                                   std::int32_t rival) const {
    const Vec3d origin = convert<double>(ray.origin);
    const Vec3d direction = convert<double>(ray.direction);
    return mesh_.any_triangle(face, [&](const Triangle<double>& triangle) {
      const Vec3d point = meeting(triangle, origin, direction);
      return is_near_plane(triangle, origin, ray.nearest) ||
             grazes_edge(triangle, origin, direction) ||
             mesh_.any_triangle(rival,
                                [&](const auto& other) { return is_near_plane(other, point); });
    });
  }

  const FramedMesh& mesh_;
  const EmbreeScene& embree_;
};

}  // namespace rayface::bench
