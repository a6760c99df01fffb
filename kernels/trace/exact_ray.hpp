// A ray against the mesh's own triangles, in double precision. This is what makes every closed mesh
// watertight, however thin, and closes the cracks that a file's rounding has opened.
#pragma once

#include "kernels/trace/search.hpp"

namespace rayface {

/// Where a ray passes nearest to a triangle's border.
struct Approach {
  Vec3d on_border, on_ray;
  /// From the ray's start.
  double distance;

  [[nodiscard]] RF_INLINE double clearance() const { return length(on_border - on_ray); }
};

class ExactRay {
 public:
  RF_INLINE ExactRay(const Faces& faces, const RayQuery& query)
      : origin_(convert<double>(query.ray.origin)),
        direction_(convert<double>(query.ray.direction)),
        offset_(query.ray.offset) {
    if (!query.leaves_a_face()) return;
    origin_ = faces.exact_triangle(index_of(query.ray.source_of_ray()))
                  .at({query.ray.place.b, query.ray.place.c});
  }

  [[nodiscard]] RF_INLINE const Vec3d& origin() const { return origin_; }

  /// Where the ray's line meets a triangle's plane.
  [[nodiscard]] RF_INLINE Vec3d point_on(const ExactTriangle& triangle) const {
    return origin_ - direction_ * (triangle.height_of(origin_) / dot(direction_, triangle.normal));
  }

  [[nodiscard]] RF_INLINE Approach approach(const Triangle<double>& triangle) const {
    const double pace = 1 / dot(direction_, direction_);
    const auto along = [&](const Vec3d& point) { return dot(point - origin_, direction_) * pace; };
    const auto aside = [&](const Vec3d& point) {
      return point - origin_ - direction_ * along(point);
    };
    const Vec3d nearest =
        triangle.at(nearest_on_border({aside(triangle.a), aside(triangle.b), aside(triangle.c)}));
    return {nearest, origin_ + direction_ * along(nearest), along(nearest) + offset_};
  }

  /// As the face test has it, but that a triangle is also `found` if it is `missed` by no more than
  /// the width of a crack. `is_in_crack` then decides.
  [[nodiscard]] RF_INLINE Crossing<float> cross(const Faces& faces, std::uint32_t index) const {
    const ExactTriangle triangle(faces, index);
    const double cosine = dot(direction_, triangle.normal);
    const FaceRay<double> ray(Ray<double>{origin_, direction_, 0, 0});
    const Triangle<double> seen = ray.project(triangle.corners);
    const Vec3d w = edge_weights(seen);
    const float epsilon = faces.planes[index].epsilon;

    Crossing<float> crossing{encloses(w), false, ordinal(side_of<TriangleSide>(index, cosine > 0))};
    if (crossing.found) {
      const double z = dot(w, Vec3d{seen.a.z, seen.b.z, seen.c.z}) / (w.x + w.y + w.z);
      crossing.distance = static_cast<float>(z * ray.inverse_z + offset_);
    } else {
      const Approach nearest = approach(triangle.corners);
      crossing.found = nearest.clearance() <= widest_crack(faces, triangle, index);
      crossing.missed = true;
      crossing.distance = static_cast<float>(nearest.distance);
    }
    crossing.found = crossing.found && cosine != 0;
    crossing.depth = static_cast<float>(epsilon / max(abs(cosine), 0x1p-40));
    return crossing;
  }

  /// Whether a ray that just misses a triangle has another close by on its other side.
  [[nodiscard]] RF_INLINE bool is_in_crack(const SceneView& scene, std::uint32_t missed) const {
    const ExactTriangle triangle(scene.faces, missed);
    const Approach at = approach(triangle.corners);
    const double widest = widest_crack(scene.faces, triangle, missed);
    bool found = false;
    const Box around = Box::around(convert<float>(at.on_border)).widened(2 * widest);
    for_each_triangle_in(scene, around, [&](std::uint32_t index) {
      const Vec3d other = ExactTriangle(scene.faces, index).nearest_to(at.on_ray);
      found = length(other - at.on_border) <= 2 * widest &&
              dot(other - at.on_ray, at.on_border - at.on_ray) < 0;
      return !found;
    });
    return found;
  }

 private:
  static RF_INLINE double widest_crack(const Faces& faces, const ExactTriangle& triangle,
                                       std::uint32_t index) {
    return min(2 * length(faces.frame.rounding) + kExporterSlack * triangle.longest,
               min(double{kRoundingEpsilons * faces.planes[index].epsilon}, triangle.width / 16));
  }

  Vec3d origin_, direction_;
  double offset_;
};

/// How a triangle that `classify_contact` is unclear about bears on a ray that crosses it.
RF_INLINE Contact judge_exactly(const Faces& faces, const RayQuery& query, TriangleSide met) {
  const TriangleSide source = query.ray.source_of_ray();
  // A face does not lie under itself, however rounding has folded it.
  if (faces.face_of(index_of(met)) == faces.face_of(index_of(source)) &&
      dot(faces.normal_of(met), faces.normal_of(source)) < -kParallel &&
      is_back(met) != is_back(source)) {
    return Contact::none;
  }
  const ExactTriangle from(faces, index_of(source));
  const ExactTriangle other(faces, index_of(met));
  // In a closed mesh, a ray that leaves a front can only end on a front.
  const bool same_kind = is_back(met) == is_back(source);
  const bool opposed = dot(from.normal, other.normal) < 0;
  if (same_kind == opposed && are_coplanar(faces.frame, from, other)) {
    return query.from_open ? Contact::none : Contact::layer;
  }

  const double toward_ray = is_back(met) ? -1 : 1;
  const Vec3d heights = other.heights_of(from) * toward_ray;
  const double tolerance = other.tolerance(faces.frame, from);
  const bool ahead = other.height_of(ExactRay(faces, query).origin()) * toward_ray > 0;
  // A source that rounding has pushed through a wall still lies on one side of it, and can reach
  // that side alone.
  if (!same_kind) return ahead && largest(heights) > tolerance ? Contact::blocks : Contact::none;
  const Vec3d up = convert<double>(faces.normal_of(source));
  const Vec3d rise = other.corners.heights(from.corners.a, up);
  // What touches the far side of a partition may stick out of it by rounding.
  const Layer layer = faces.layer_of(index_of(source));
  const double proud = from.tolerance(faces.frame, other);
  if ((layer.has(Layer::Flag::opposed) || layer.has(Layer::Flag::overlapped)) &&
      largest(rise) <= proud && smallest(rise) < -proud) {
    return Contact::none;
  }
  const bool rises = largest(rise) > faces.planes[index_of(source)].epsilon;
  return ahead || (rises && smallest(heights) >= -tolerance) ? Contact::blocks : Contact::none;
}

}  // namespace rayface
