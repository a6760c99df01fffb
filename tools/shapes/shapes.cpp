#include "shapes/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "shapes/dice.hpp"

namespace rayface::shapes {
namespace {

Vec3d unit(const Vec3d& v) { return v * (1 / length(v)); }

Vec3d on_circle(double radius, int step, int steps, double z) {
  const double angle = 2 * std::numbers::pi * (step % steps) / steps;
  return {radius * std::cos(angle), radius * std::sin(angle), z};
}

}  // namespace

Shape Shape::mapped(const std::function<Vec3d(const Vec3d&)>& move) const {
  Shape result = *this;
  for (Polygon& face : result.faces) std::ranges::transform(face, face.begin(), move);
  return result;
}

Shape Shape::moved(const Vec3d& offset) const {
  return mapped([&](const Vec3d& p) { return p + offset; });
}

Shape Shape::scaled(double factor) const {
  return mapped([&](const Vec3d& p) { return p * factor; });
}

Shape Shape::tilted(std::uint64_t seed) const {
  Dice dice(seed);
  const Vec3d x = unit(dice.point());
  const Vec3d y = unit(cross(x, dice.point()));
  const Vec3d z = cross(x, y);
  return mapped([&](const Vec3d& p) { return x * p.x + y * p.y + z * p.z; });
}

Shape Shape::rounded() const {
  const auto round = [](double x) { return std::round(x * 1e6) / 1e6; };
  return mapped([&](const Vec3d& p) { return Vec3d{round(p.x), round(p.y), round(p.z)}; });
}

Shape Shape::reversed() const {
  Shape result = *this;
  for (Polygon& face : result.faces) std::ranges::reverse(face);
  return result;
}

Shape Shape::fanned() const {
  Shape result;
  for (const Polygon& face : faces) {
    for (std::size_t i = 2; i < face.size(); ++i) {
      result.faces.push_back({face[0], face[i - 1], face[i]});
    }
  }
  return result;
}

Shape::operator Mesh() const {
  Mesh mesh;
  for (const Polygon& face : faces) {
    for (const Vec3d& corner : face) {
      mesh.corners.push_back(mesh.vertices.size());
      mesh.vertices.push_back({corner.x, corner.y, corner.z});
    }
    mesh.face_starts.push_back(mesh.corners.size());
  }
  return mesh;
}

Shape& Shape::operator+=(const Shape& more) {
  faces.insert(faces.end(), more.faces.begin(), more.faces.end());
  return *this;
}

Shape operator+(Shape a, const Shape& b) {
  a += b;
  return a;
}

Shape face_through(Polygon corners) { return {{std::move(corners)}}; }

Shape patch(const Vec3d& corner, const Vec3d& u, const Vec3d& v, int cells) {
  const auto at = [&](double i, double j) { return corner + u * (i / cells) + v * (j / cells); };
  Shape shape;
  for (int j = 0; j < cells; ++j) {
    for (int i = 0; i < cells; ++i) {
      shape.faces.push_back({at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)});
    }
  }
  return shape;
}

Shape square(double side, double z, int cells) {
  return patch({-side / 2, -side / 2, z}, {side, 0, 0}, {0, side, 0}, cells);
}

Shape disc(double radius, double z, int corners) {
  Polygon rim(corners);
  for (int i = 0; i < corners; ++i) rim[i] = on_circle(radius, i, corners, z);
  return face_through(rim);
}

Shape cuboid(const Vec3d& low, const Vec3d& high, int cells) {
  const auto edge = [&](int axis) { return Vec3d{}.with(axis % 3, (high - low)[axis % 3]); };
  Shape shape;
  for (int axis = 0; axis < 3; ++axis) {
    const Shape wall = patch(low, edge(axis + 1), edge(axis + 2), cells);
    shape += wall.reversed() + wall.moved(edge(axis));
  }
  return shape;
}

Shape unit_room(int cells) { return cuboid({0, 0, 0}, {1, 1, 1}, cells).reversed(); }

Shape sphere(double radius, int rings) {
  const auto at = [&](int ring, int step) {
    const double from_pole = std::numbers::pi * ring / rings;
    const double width = ring == rings ? 0 : radius * std::sin(from_pole);
    return on_circle(width, step, 2 * rings, radius * std::cos(from_pole));
  };
  Shape shape;
  for (int ring = 0; ring < rings; ++ring) {
    for (int step = 0; step < 2 * rings; ++step) {
      Polygon& face = shape.faces.emplace_back(Polygon{at(ring, step), at(ring + 1, step)});
      if (ring + 1 < rings) face.push_back(at(ring + 1, step + 1));
      if (ring > 0) face.push_back(at(ring, step + 1));
    }
  }
  return shape;
}

Shape prism(const Polygon& outline, double height) {
  const Vec3d up{0, 0, height};
  Shape shape = face_through(outline).reversed() + face_through(outline).moved(up);
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec3d from = outline[i];
    const Vec3d to = outline[(i + 1) % outline.size()];
    shape.faces.push_back({from, to, to + up, from + up});
  }
  return shape;
}

Shape scattered(int faces, double size, std::uint64_t seed) {
  Dice dice(seed);
  Shape shape;
  for (int i = 0; i < faces; ++i) {
    const double reach = size * std::pow(30, -std::abs(dice.number()));
    const Vec3d corner = dice.point();
    const Vec3d u = dice.point() * reach;
    const Vec3d v = dice.point() * reach;
    Polygon& face = shape.faces.emplace_back(patch(corner, u, v).faces[0]);
    if (i % 2 == 0) face.pop_back();
  }
  return shape;
}

}  // namespace rayface::shapes
