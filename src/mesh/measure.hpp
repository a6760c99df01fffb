// The double-precision part of preparing: areas and normals, before corners are rounded to float.
#pragma once

#include "kernels/geometry/triangle.hpp"
#include "mesh/frame.hpp"

namespace rayface {

/// A triangulated mesh in an executor's memory.
struct TriangleSoup {
  const Vec3d* vertices;
  /// Three vertex indices for each triangle.
  const std::uint32_t* corners;
  Frame frame;

  /// In the mesh's own coordinates.
  [[nodiscard]] RF_INLINE Triangle<double> exact(std::size_t triangle) const {
    const std::uint32_t* const index = corners + 3 * triangle;
    return {vertices[index[0]], vertices[index[1]], vertices[index[2]]};
  }

  /// As rays see it.
  [[nodiscard]] RF_INLINE Triangle<float> rounded(std::size_t triangle) const {
    const Triangle<double> t = exact(triangle);
    return {convert<float>(frame.to_frame(t.a)), convert<float>(frame.to_frame(t.b)),
            convert<float>(frame.to_frame(t.c))};
  }
};

/// 0 if it is no more than the rounding of the coordinates gives three points on a line.
RF_INLINE double triangle_area(const Triangle<double>& triangle) {
  const double twice = length(triangle.area_vector());
  const double size = largest(upper(abs(triangle.b - triangle.a), abs(triangle.c - triangle.a)));
  return twice > 0x1p-49 * triangle.reach() * size ? twice / 2 : 0;
}

/// The triangles of one face, taken together.
class FaceShape {
 public:
  RF_INLINE FaceShape(const TriangleSoup& soup, std::uint32_t first, std::uint32_t end) {
    Vec3d sum{};
    for (std::uint32_t i = first; i < end; ++i) {
      area_ += triangle_area(soup.exact(i));
      sum = sum + soup.exact(i).area_vector();
    }
    const double size = length(sum);
    flat_ = size > area_;
    normal_ = size > 0 ? sum * (1 / size) : Vec3d{0, 0, 1};
    const Vec3d base = soup.exact(first).a;
    for (std::uint32_t i = first; i < end && flat_; ++i) {
      const double bend = largest(abs(soup.exact(i).heights(base, normal_)));
      flat_ = bend <= soup.rounded(i).epsilon() * soup.frame.unit;
    }
  }

  [[nodiscard]] RF_INLINE double area() const { return area_; }

  /// The triangles of a flat face share its normal, which is better known than a sliver's own. A
  /// triangle that is a fair part of the face keeps its own, if rays could tell the difference.
  [[nodiscard]] RF_INLINE Vec3f normal_of(const Triangle<double>& triangle) const {
    const double area = triangle_area(triangle);
    if (area == 0) return convert<float>(normal_);
    const Vec3d own = triangle.area_vector() * (0.5 / area);
    const bool shares = flat_ && (area < 0x1p-10 * area_ || largest(abs(own - normal_)) < 0x1p-14);
    return convert<float>(shares ? normal_ : own);
  }

 private:
  double area_ = 0;
  Vec3d normal_{};
  bool flat_ = false;
};

}  // namespace rayface
