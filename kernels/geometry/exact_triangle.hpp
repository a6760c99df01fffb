// Triangles as the mesh has them, in double precision, for what single precision cannot decide.
// Tolerances here come from the rounding of the file, and not from that of the tracer.
#pragma once

#include "kernels/geometry/faces.hpp"

namespace rayface {

/// Normals with a larger dot product are taken for parallel.
inline constexpr float kParallel = 0.99F;

/// The share of a face's width that single-precision arithmetic in an exporter may leave between
/// faces that should touch.
inline constexpr double kExporterSlack = 0x1p-21;

/// The same between layers that point one way. It is wider, since no space is lost between those.
inline constexpr double kOverlaySlack = 0x1p-18;

/// The place on a triangle's border that is nearest to the origin.
RF_INLINE Barycentric<double> nearest_on_border(Triangle<double> triangle) {
  Barycentric<double> nearest{};
  double least = kInfinity;
  for (int edge = 0; edge < 3; ++edge, triangle = triangle.turned()) {
    const Vec3d along = triangle.b - triangle.a;
    const double share =
        min(max(-dot(triangle.a, along) / max(dot(along, along), 1e-300), 0.0), 1.0);
    const Vec3d point = triangle.a + along * share;
    if (dot(point, point) >= least) continue;
    least = dot(point, point);
    nearest = {edge == 0   ? share
               : edge == 1 ? 1 - share
                           : 0,
               edge == 0   ? 0
               : edge == 1 ? share
                           : 1 - share};
  }
  return nearest;
}

struct ExactTriangle {
  /// In the frame.
  Triangle<double> corners;
  /// Of unit length, or 0 if there is no area.
  Vec3d normal;
  /// The longest edge, and the height over it.
  double longest, width;

  RF_INLINE ExactTriangle(const Faces& faces, std::uint32_t index)
      : corners(faces.exact_triangle(index)), normal(corners.area_vector()) {
    const double twice_area = length(normal);
    longest = corners.longest_edge();
    width = twice_area > 0 ? twice_area / longest : 0;
    normal = normal * (twice_area > 0 ? 1 / twice_area : 0);
  }

  [[nodiscard]] RF_INLINE double height_of(const Vec3d& point) const {
    return dot(point - corners.a, normal);
  }

  [[nodiscard]] RF_INLINE Vec3d heights_of(const ExactTriangle& other) const {
    return other.corners.heights(corners.a, normal);
  }

  /// How far from this plane the corners of another triangle may be found that lay in it before the
  /// file was written.
  [[nodiscard]] RF_INLINE double tolerance(const Frame& frame, const ExactTriangle& other) const {
    const double narrower = min(width, other.width);
    // Both triangles were rounded, and the error in this one's tilt grows with distance.
    const double lever = 1 + other.longest / max(width, 1e-300);
    const double rounding = 2 * dot(abs(normal), frame.rounding) * lever;
    // A gap that is wide for the face is real. Across an axis, equal numbers are rounded alike.
    const double most = largest(abs(normal)) > 1 - 1e-12 ? 0x1p-14 * narrower : width / 16;
    return min(rounding, most) + kExporterSlack * narrower + frame.noise(corners.reach());
  }

  [[nodiscard]] RF_INLINE Vec3d nearest_to(const Vec3d& point) const {
    if (width > 0 && corners.holds(point, normal, 0)) return point - normal * height_of(point);
    return corners.at(nearest_on_border({corners.a - point, corners.b - point, corners.c - point}));
  }
};

/// Whether two triangles lie in one plane, as far as the file's digits tell.
RF_INLINE bool are_coplanar(const Frame& frame, const ExactTriangle& a, const ExactTriangle& b) {
  const double alignment = dot(a.normal, b.normal);
  const ExactTriangle& wider = a.width >= b.width ? a : b;
  const ExactTriangle& other = a.width >= b.width ? b : a;
  // Rounding turns a sliver the most.
  const bool may_be_turned =
      other.width < 32 * length(frame.rounding) && wider.width > 16 * other.width;
  if (!(abs(alignment) > (may_be_turned ? 0.5F : kParallel))) return false;
  const double slack =
      alignment > 0 ? min(kOverlaySlack * wider.width, wider.corners.epsilon() / 2) : 0;
  return largest(abs(wider.heights_of(other))) <= wider.tolerance(frame, other) + slack;
}

}  // namespace rayface
