#include "bench/generated.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "shapes/dice.hpp"

namespace rayface::bench {
namespace {

using namespace shapes;

/// The side of a square of about so many cells.
int side_of(int cells) { return std::max(1, static_cast<int>(std::lround(std::sqrt(cells)))); }

/// A room with five cubes: 36 faces, so that all rays land on the same few counters.
Shape boxes(Tile /*tile*/) {
  Shape shape = unit_room();
  for (const Vec3d& centre : {Vec3d{0.25, 0.25, 0.2},
                              {0.75, 0.25, 0.7},
                              {0.25, 0.75, 0.8},
                              {0.75, 0.75, 0.3},
                              {0.5, 0.5, 0.5}}) {
    shape += cuboid(splat(-0.08), splat(0.08)).tilted(shape.faces.size()).moved(centre);
  }
  return shape;
}

Polygon gear_outline(int teeth) {
  Polygon outline = disc(1, 0, 2 * teeth).faces[0];
  for (std::size_t i = 0; i < outline.size(); i += 2) outline[i] = outline[i] * 0.7;
  return outline;
}

/// A room of quads, full of gears whose ends are concave faces of 6 to 36 corners.
Shape polygons(Tile tile) {
  Dice dice(1);
  Shape shape = cuboid(splat(-1.3), splat(1.3), side_of(tile.faces / 24)).reversed();
  const double radius = std::min(0.2, 1 / std::cbrt(tile.faces));
  for (int i = 0; std::ssize(shape.faces) < tile.faces; ++i) {
    shape += prism(gear_outline(3 + i % 16), 0.5).scaled(radius).tilted(i).moved(dice.point());
  }
  return shape;
}

/// A sum of ever shorter and lower waves.
double hill_height(const Vec3d& place) {
  Dice dice(2);
  double height = 0;
  for (int wave = 0; wave < 16; ++wave) {
    const double frequency = 3 * std::exp2(wave / 2.0);
    const Vec3d course = dice.point();
    height += 0.5 / frequency * std::sin(frequency * dot(course, place) + 9 * course.z);
  }
  return height;
}

Shape terrain(Tile tile) {
  const auto raise = [](const Vec3d& place) { return place.with(2, hill_height(place)); };
  return square(2, 0, side_of(tile.faces / 2))
      .moved({2.0 * tile.column, 2.0 * tile.row, 0})
      .mapped(raise)
      .fanned();
}

/// Crowns of loose leaves over a ground.
Shape foliage(Tile tile) {
  const int trees = std::max(1, tile.faces / 5000);
  const double half_width = side_of(trees);
  Dice dice(3);
  Shape shape = square(2 * half_width + 2, 0, 8);
  const Shape leaf = face_through({{-0.06, 0, 0}, {0.04, -0.04, 0}, {0.04, 0.04, 0}});
  for (int tree = 0; tree < trees; ++tree) {
    const Vec3d crown = (dice.point() * half_width).with(2, 2);
    for (int i = 0; i < tile.faces / trees; ++i) {
      const Vec3d offset = dice.point();
      shape += leaf.tilted(shape.faces.size()).moved(crown + (offset + dice.point()) * 0.6);
    }
  }
  return shape;
}

/// Pipes as a CAD program exports them: slanted triangles, 500 times as long as wide.
Shape cad(Tile tile) {
  Dice dice(4);
  const Shape pipe = prism(disc(0.004, 0, 24).faces[0], 0.5).fanned();
  Shape shape = cuboid(splat(-1.6), splat(1.6)).reversed().fanned();
  for (int i = 0; std::ssize(shape.faces) < tile.faces; ++i) {
    shape += pipe.tilted(i % 24).moved(dice.point());
  }
  return shape;
}

/// A tower without a floor, with windows drawn in the plane of each wall.
Shape building(const Vec3d& corner, double width, int storeys) {
  constexpr double kStorey = 3;
  constexpr int kBays = 4;
  Shape shape = cuboid(corner, corner + Vec3d{width, width, storeys * kStorey});
  shape.faces.erase(shape.faces.begin() + 4);
  const Polygon plan = patch(corner, {width, 0, 0}, {0, width, 0}).faces[0];
  for (int wall = 0; wall < 4; ++wall) {
    const Vec3d bay = (plan[(wall + 1) % 4] - plan[wall]) * (1.0 / kBays);
    for (int storey = 0; storey < storeys; ++storey) {
      for (int i = 0; i < kBays; ++i) {
        const Vec3d sill = plan[wall] + bay * (i + 0.25) + Vec3d{0, 0, storey * kStorey + 1};
        shape += patch(sill, bay * 0.5, {0, 0, 1.4});
      }
    }
  }
  return shape;
}

/// Blocks in metres, far from the origin as a map projection puts them.
Shape city(Tile tile) {
  constexpr double kLot = 30;
  const int lots = side_of(tile.faces / 100);
  Dice dice(5 + tile.column + 1000 * tile.row);
  Shape shape = patch({}, {lots * kLot, 0, 0}, {0, lots * kLot, 0}, lots);
  for (int y = 0; y < lots; ++y) {
    for (int x = 0; x < lots; ++x) {
      const Vec3d luck = dice.point();
      const int storeys = 2 + static_cast<int>(13 * luck.x * luck.x);
      shape += building({x * kLot + 3, y * kLot + 3, 0}, 18 + 5 * luck.y, storeys);
    }
  }
  return shape.moved({690'000 + tile.column * lots * kLot, 5'335'000 + tile.row * lots * kLot, 0});
}

constexpr std::array kGenerators{Generator{"boxes", boxes, true, 1 << 20},
                                 Generator{"polygons", polygons, true},
                                 Generator{.name = "terrain", .make = terrain, .tiled = true},
                                 Generator{"foliage", foliage},
                                 Generator{"cad", cad, true},
                                 Generator{.name = "city", .make = city, .tiled = true}};

}  // namespace

std::span<const Generator> generators() { return kGenerators; }

}  // namespace rayface::bench
