#pragma once

#include <algorithm>
#include <vector>

#include "rayface/cast.hpp"
#include "shapes/dice.hpp"
#include "support/shapes.hpp"

namespace rayface::test {

/// Rays that own their numbers.
struct RaySet {
  std::vector<Point> origins, directions;

  RaySet& add(const Vec3d& origin, const Vec3d& direction) {
    origins.push_back(bit_cast<Point>(origin));
    directions.push_back(bit_cast<Point>(direction));
    return *this;
  }

  operator Rays() const { return {origins, directions}; }  // NOLINT(google-explicit-constructor)
};

inline RaySet one_ray(const Vec3d& origin, const Vec3d& direction) {
  return RaySet().add(origin, direction);
}

/// From anywhere in the cube from -`reach` to `reach`.
inline RaySet random_rays(int count, double reach) {
  Dice dice(count);
  RaySet rays;
  for (int i = 0; i < count; ++i) {
    const Vec3d origin = dice.point() * reach;
    rays.add(origin, dice.point());
  }
  return rays;
}

/// From one point through the pixels of a square that lies across the cube from -1 to 1.
inline RaySet camera_rays(int side) {
  RaySet rays;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x)
      rays.add({0, 0, 4}, {2.0 * x / side - 1, 2.0 * y / side - 1, -4});
  }
  return rays;
}

/// From one point to each corner, and to the middle of each edge and diagonal.
inline RaySet aimed_at_borders(const Shape& shape, const Vec3d& origin) {
  RaySet rays;
  for (const Polygon& face : shape.faces) {
    for (const Vec3d& a : face) {
      for (const Vec3d& b : face) rays.add(origin, (a + b) * 0.5 - origin);
    }
  }
  return rays;
}

template <class T>
std::vector<T> listed(const Values<T>& values) {
  return {values.view().begin(), values.view().end()};
}

inline bool same_hits(const Hits& a, const Hits& b) {
  return listed(a.face) == listed(b.face) && listed(a.distance) == listed(b.distance) &&
         listed(a.back) == listed(b.back);
}

/// Long faces, whose boxes the tree splits, among layers, a thin sheet and a deep stack.
inline Shape contested_shape() {
  Shape shape = scattered(300, 1.5, 7) + square(2) + square(1) + square(0.5).reversed();
  for (int i = 0; i < 12; ++i) shape += square(1, 0.5);
  return shape.tilted(3);
}

}  // namespace rayface::test
