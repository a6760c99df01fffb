#include "support/generated.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "io/scratch_folder.hpp"
#include "shapes/dice.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

/// Corners lie on a grid of this many metres, so that boxes often touch or are flush.
constexpr double kCell = 0.25;

using Cell = std::array<int, 3>;

/// From `low` to `high`, both included.
int between(Dice& dice, int low, int high) {
  return std::min(high, low + static_cast<int>((dice.number() + 1) / 2 * (high - low + 1)));
}

/// The cells from `low` up to `high`.
struct Block {
  Cell low, high;

  [[nodiscard]] bool holds(const Cell& cell) const {
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
      return low[axis] <= cell[axis] && cell[axis] < high[axis];
    });
  }

  /// Faces outward, in the order of `cuboid`.
  [[nodiscard]] Shape walls() const {
    const auto place = [](const Cell& c) {
      return Vec3d{c[0] * kCell, c[1] * kCell, c[2] * kCell};
    };
    return cuboid(place(low), place(high));
  }
};

struct Object {
  std::string group;
  /// Rectangles.
  Shape shape;
};

/// A scene as it is designed, before it is meshed and written.
struct Layout {
  std::vector<Object> objects;
  /// Each block, in order, fills its cells with the air of a numbered space, or with 0 for a solid.
  std::vector<std::pair<Block, int>> fills;

  void add_solid(const std::string& group, const Block& block) {
    objects.push_back({group, block.walls()});
    fills.emplace_back(block, 0);
  }

  void add_room(const std::string& group, const Block& block) {
    objects.push_back({group, block.walls().reversed()});
    fills.emplace_back(block, objects.size());
  }

  [[nodiscard]] int space_at(const Cell& cell) const {
    int space = 0;
    for (const auto& [block, filling] : fills) space = block.holds(cell) ? filling : space;
    return space;
  }

  /// How many of a cell's six sides end the air that is in it.
  [[nodiscard]] int walls_of(const Cell& cell) const {
    const int space = space_at(cell);
    int walls = 0;
    for (int side = 0; side < 6 && space != 0; ++side) {
      Cell next = cell;
      next[side / 2] += side % 2 == 0 ? -1 : 1;
      walls += space_at(next) != space ? 1 : 0;
    }
    return walls;
  }

  /// The area that bounds the air in a block.
  [[nodiscard]] double open_area(const Block& block) const {
    int walls = 0;
    for (int x = block.low[0]; x < block.high[0]; ++x) {
      for (int y = block.low[1]; y < block.high[1]; ++y) {
        for (int z = block.low[2]; z < block.high[2]; ++z) walls += walls_of({x, y, z});
      }
    }
    return walls * kCell * kCell;
  }
};

/// Puts boxes in a space. Each stands on the floor, or on, beside or partly in the one before.
void furnish(Layout& layout, Dice& dice, const std::string& group, const Block& space, int count) {
  Block last{};
  for (int i = 0; i < count; ++i) {
    enum { alone, on_top, beside, overlapping };
    const int relation = i == 0 ? alone : between(dice, alone, overlapping);
    Block box{};
    for (int axis = 0; axis < 3; ++axis) {
      const int size = between(dice, 2, 5);
      int start = last.low[axis] + between(dice, -1, 1);
      if (relation == alone) start = between(dice, space.low[axis] - size, space.high[axis]);
      if (axis == 0 && relation == beside) start = last.high[0];
      if (axis == 2 && relation != overlapping) {
        start = relation == on_top ? last.high[2] : space.low[2];
      }
      box.low[axis] = std::clamp(start, space.low[axis], space.high[axis] - size);
      box.high[axis] = box.low[axis] + size;
    }
    layout.add_solid(group, box);
    last = box;
  }
}

/// The part of a rectangle between two shares of each of its edges.
Polygon part_of(const Polygon& r, double u0, double u1, double v0, double v1) {
  const auto at = [&](double u, double v) { return r[0] + (r[1] - r[0]) * u + (r[3] - r[0]) * v; };
  return {at(u0, v0), at(u1, v0), at(u1, v1), at(u0, v1)};
}

/// Lays a smaller rectangle on a wall, at times up to its edge, and returns it.
Polygon add_overlay(Layout& layout, Dice& dice, const std::string& group, const Polygon& wall) {
  const double u = between(dice, 0, 3) / 8.0;
  const double v = between(dice, 0, 3) / 8.0;
  const double width = between(dice, 2, 5) / 8.0;
  const double height = between(dice, 2, 5) / 8.0;
  Polygon overlay = part_of(wall, u, u + width, v, v + height);
  layout.objects.push_back({group, face_through(overlay)});
  return overlay;
}

/// Cuts a rectangle into a grid, into triangles, or unevenly and with T-junctions.
Shape meshed(const Polygon& r, Dice& dice, int depth = 2) {
  const double cut = 0.5 + 0.3 * dice.number();
  const auto halves = [&](const Polygon& first, const Polygon& second) {
    const Shape shape = meshed(first, dice, depth - 1);
    return shape + meshed(second, dice, depth - 1);
  };
  switch (between(dice, 0, depth > 0 ? 4 : 1)) {
    case 0:
      return face_through(r);
    case 1:
      return face_through(r).fanned();
    case 2:
      return patch(r[0], r[1] - r[0], r[3] - r[0], depth + 1);
    case 3:
      return halves(part_of(r, 0, cut, 0, 1), part_of(r, cut, 1, 0, 1));
    default:
      return halves(part_of(r, 0, 1, 0, cut), part_of(r, 0, 1, cut, 1));
  }
}

std::string spelt(double x, Digits digits) {
  if (digits == Digits::six) return fmt::format("{:g}", x);
  if (digits == Digits::six_decimals) return fmt::format("{:.6f}", x);
  return fmt::format("{:.17g}", digits == Digits::single ? static_cast<float>(x) : x);
}

/// Each face, with the number of its object.
std::vector<std::pair<std::size_t, Polygon>> faces_of(const Layout& layout,
                                                      const Variant& variant) {
  std::vector<std::pair<std::size_t, Polygon>> faces;
  Dice cuts(variant.meshing);
  for (std::size_t object = 0; object < layout.objects.size(); ++object) {
    for (const Polygon& wall : layout.objects[object].shape.faces) {
      const Shape shape = variant.meshing == 0 ? face_through(wall) : meshed(wall, cuts);
      for (const Polygon& face : shape.faces) faces.emplace_back(object, face);
    }
  }
  Dice order(variant.order);
  for (int i = 1; i < std::ssize(faces) && variant.order != 0; ++i) {
    std::swap(faces[i], faces[between(order, 0, i)]);
  }
  return faces;
}

/// Corners that are spelt alike share a vertex, within an object.
std::string as_obj(const Layout& layout, const Variant& variant) {
  std::map<std::pair<std::size_t, std::string>, std::size_t> numbers;
  std::string vertices;
  std::string faces;
  for (const auto& [object, face] : faces_of(layout, variant)) {
    faces += fmt::format("o {0}{1}\ng {0}\nf", layout.objects[object].group, object);
    for (const Vec3d& corner : face) {
      const Vec3d p = variant.turned(corner) * variant.scale + variant.offset;
      const std::string line = fmt::format("v {} {} {}\n", spelt(p.x, variant.digits),
                                           spelt(p.y, variant.digits), spelt(p.z, variant.digits));
      const auto [entry, is_new] = numbers.try_emplace({object, line}, numbers.size() + 1);
      if (is_new) vertices += line;
      faces += fmt::format(" {}", entry->second);
    }
    faces += '\n';
  }
  return vertices + faces;
}

}  // namespace

Vec3d Variant::turned(const Vec3d& direction) const {
  return rotation == 0 ? direction : face_through({direction}).tilted(rotation).faces[0][0];
}

Variant any_variant(std::uint64_t seed) {
  const auto digits = static_cast<Digits>(seed % 4);
  const double distance = std::array{1e4, 50.0, 0.1, 300.0}[seed % 4];
  return {.meshing = seed + 1,
          .order = seed + 1,
          .rotation = seed % 5 == 0 ? 0 : seed,
          .scale = digits == Digits::six_decimals ? 0.01 : 1,
          .offset = Dice(~seed).point() * distance,
          .digits = digits};
}

Mesh Generated::mesh() const {
  const ScratchFolder folder;
  folder.write("generated.obj", obj);
  return read_mesh(folder / "generated.obj");
}

Generated generated_rooms(std::uint64_t seed, const Variant& variant) {
  Dice dice(seed);
  const Block room{{0, 0, 0}, {between(dice, 10, 20), between(dice, 10, 16), between(dice, 9, 12)}};
  const int partition = room.high[0];
  // The second room may be narrower, so that it has only a part of the partition.
  const Block sealed{{partition, between(dice, 0, 1) * 3, 0},
                     {partition + between(dice, 8, 12), room.high[1], room.high[2]}};
  Layout layout;
  layout.add_room("room", room);
  layout.add_room("sealed", sealed);
  for (const int wall : {between(dice, 0, 3), 4}) {
    const Polygon overlay =
        add_overlay(layout, dice, "overlay", layout.objects[0].shape.faces[wall]);
    add_overlay(layout, dice, "overlay", overlay);
  }
  add_overlay(layout, dice, "sealed", layout.objects[1].shape.faces[0]);
  layout.add_solid("heater", {{partition - 1, 4, 2}, {partition, 8, 5}});
  // The furniture leaves the heater free.
  furnish(layout, dice, "furniture", {room.low, {partition - 2, room.high[1], room.high[2]}}, 5);
  furnish(layout, dice, "sealed", sealed, 2);
  return {as_obj(layout, variant), layout.open_area({room.low, sealed.high})};
}

Generated generated_site(std::uint64_t seed, const Variant& variant) {
  Dice dice(seed);
  const Block air{{0, 0, 0}, {44, 24, 20}};
  Layout layout;
  layout.fills.emplace_back(Block{{-1, -1, 0}, {45, 25, 21}}, -1);
  const Polygon ground = air.walls().reversed().faces[4];
  layout.objects.push_back({"ground", face_through(ground)});
  add_overlay(layout, dice, "overlay", ground);

  // Its walls are a cell thick, or sheets that are modelled twice.
  const int wall = between(dice, 0, 1);
  const Block house{{26, 4, 0}, {between(dice, 36, 42), between(dice, 14, 20), 12}};
  const Block inside{{house.low[0] + wall, house.low[1] + wall, wall},
                     {house.high[0] - wall, house.high[1] - wall, house.high[2] - wall}};
  layout.add_solid("house", house);
  add_overlay(layout, dice, "overlay", house.walls().faces[between(dice, 0, 3)]);
  layout.add_room("sealed", inside);
  furnish(layout, dice, "sealed", inside, 2);
  furnish(layout, dice, "block", {{10, 6, 0}, {house.low[0], 18, 18}}, 7);
  return {as_obj(layout, variant), layout.open_area(air)};
}

}  // namespace rayface::test
