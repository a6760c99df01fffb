#pragma once

#include <cmath>
#include <numbers>

#include "kernels/math/vec3.hpp"
#include "rayface/picture.hpp"

namespace rayface::picture {

[[nodiscard]] inline Vec3d as_vector(const Point& point) { return bit_cast<Vec3d>(point); }
[[nodiscard]] inline Point as_point(const Vec3d& vector) { return bit_cast<Point>(vector); }

template <class T>
[[nodiscard]] Vec3<T> normalised(const Vec3<T>& vector) {
  return vector * (1 / length(vector));
}

[[nodiscard]] constexpr double radians(double degrees) { return degrees * std::numbers::pi / 180; }

/// A right-handed frame on the ground. A scene's usual front faces south.
struct Axes {
  explicit Axes(Up axis)
      : north(axis == Up::z ? Vec3d{0, 1, 0} : Vec3d{0, 0, -1}), up(cross(east, north)) {}

  Vec3d east{1, 0, 0};
  Vec3d north, up;
};

/// An upright pinhole camera over `width` × `height` pixels.
struct Lens {
  Lens(const Vec3d& gaze, double field_of_view, const Axes& axes, double width, double height)
      : forward(normalised(gaze)),
        pixel(2 * std::tan(radians(field_of_view) / 2) / min(width, height)),
        half_width(width / 2),
        half_height(height / 2) {
    const bool is_plumb = length(cross(forward, axes.up)) < 1e-9;
    right = normalised(cross(forward, is_plumb ? axes.north : axes.up));
    down = cross(forward, right);
  }

  /// The unit vector through a point, which is given in pixels from the top left.
  [[nodiscard]] Vec3f direction(double x, double y) const {
    return normalised(convert<float>(forward + right * ((x - half_width) * pixel) +
                                     down * ((y - half_height) * pixel)));
  }

  Vec3d forward, right{}, down{};
  /// The side of a pixel, at a distance of 1.
  double pixel;
  double half_width, half_height;
};

}  // namespace rayface::picture
