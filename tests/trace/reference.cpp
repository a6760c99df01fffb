#include "trace/reference.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "rayface/count.hpp"

namespace rayface::test {
namespace {

Vec3d normal_of(const Polygon& face) {
  const Vec3d area = cross(face[1] - face[0], face[2] - face[0]);
  return area * (1 / length(area));
}

/// How far a point of the face's plane lies inside its border. Negative outside.
double inset(const Polygon& face, const Vec3d& normal, const Vec3d& point) {
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < face.size(); ++i) {
    const Vec3d edge = face[(i + 1) % face.size()] - face[i];
    least = std::min(least, dot(cross(normal, edge), point - face[i]) / length(edge));
  }
  return least;
}

/// A face that the ray may meet, somewhere between two distances.
struct Candidate {
  ReferenceHit hit;
  double nearest, farthest;
  bool certain;
};

std::vector<Candidate> candidates(const Shape& shape, const ReferenceRay& ray, double blur) {
  const double origin_blur =
      ray.source ? blur / dot(ray.direction, normal_of(shape.faces[*ray.source])) : blur;
  std::vector<Candidate> found;
  for (std::size_t i = 0; i < shape.faces.size(); ++i) {
    const Polygon& face = shape.faces[i];
    const Vec3d normal = normal_of(face);
    const double cosine = dot(ray.direction, normal);
    const double distance = dot(face[0] - ray.origin, normal) / cosine;
    const double slack = blur / abs(cosine);
    if (i == ray.source || distance + slack < -origin_blur) continue;
    const double inside = inset(face, normal, ray.origin + ray.direction * distance);
    if (inside < -slack) continue;
    found.push_back({{static_cast<std::int32_t>(i), cosine > 0},
                     distance - slack,
                     distance + slack,
                     inside > slack && distance - slack > origin_blur});
  }
  return found;
}

}  // namespace

std::optional<ReferenceHit> trace_reference(const Shape& shape, const ReferenceRay& ray,
                                            double blur) {
  std::vector<Candidate> found = candidates(shape, ray, blur);
  if (found.empty()) return ReferenceHit{kEscaped, false};
  std::ranges::sort(found, {}, &Candidate::nearest);
  const bool has_rival = found.size() > 1 && found[1].nearest <= found[0].farthest;
  if (!found[0].certain || has_rival) return std::nullopt;
  return found[0].hit;
}

bool leaves_its_source(const Shape& shape, const ReferenceRay& ray, double blur) {
  const Polygon& face = shape.faces[ray.source.value()];
  const Vec3d normal = normal_of(face);
  return abs(dot(ray.origin - face[0], normal)) <= blur &&
         inset(face, normal, ray.origin) >= -blur && dot(ray.direction, normal) > 0;
}

}  // namespace rayface::test
