// Rooms and sites drawn from a seed, with the contacts of real models. All are correct: every front
// faces the air, or lies against a solid.
#pragma once

#include <cstdint>
#include <string>

#include "kernels/math/vec3.hpp"
#include "rayface/mesh.hpp"

namespace rayface::test {

/// How a file holds its coordinates.
enum class Digits {
  all,           ///< `%.17g`
  six,           ///< `%g`
  six_decimals,  ///< `%.6f`
  single,        ///< The nearest float.
};

/// One of the many files that stand for the same scene. The default is the plainest.
struct Variant {
  /// Seeds for how walls are cut into faces, for the order of the faces, and for a rotation. With
  /// 0, each wall is one face, they come object by object, and z is up.
  std::uint64_t meshing = 0, order = 0, rotation = 0;
  /// Applied after the rotation.
  double scale = 1;
  Vec3d offset{};
  Digits digits = Digits::all;

  /// Where the rotation takes a direction.
  [[nodiscard]] Vec3d turned(const Vec3d& direction) const;
};

/// Any meshing, order and rotation. Four seeds in a row give each kind of Digits, where it tells:
/// six digits some 50 m from the origin, six decimals at a scale of 1:100, floats 300 m away.
[[nodiscard]] Variant any_variant(std::uint64_t seed);

struct Generated {
  std::string obj;
  /// The area of all the fronts that are not buried, exactly, at a scale of 1.
  double open_area = 0;

  /// As `read_mesh` reads the file.
  [[nodiscard]] Mesh mesh() const;
};

/// Two closed rooms, whose partition is modelled twice. Boxes in them touch, stack and overlap, and
/// overlays lie on the walls and on each other. Each box, room and overlay is an object. The groups
/// are `room`, `furniture`, `overlay`, `heater` (a box against the partition), and `sealed` for the
/// second room with all that is in it.
[[nodiscard]] Generated generated_rooms(std::uint64_t seed, const Variant& variant = {});

/// Open ground with blocks that touch, stack and overlap, and a house. The groups are `ground`,
/// `overlay`, `block`, `house`, and `sealed` for the furnished room inside the house.
[[nodiscard]] Generated generated_site(std::uint64_t seed, const Variant& variant = {});

}  // namespace rayface::test
