#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace rayface {

/// The most triangles that a mesh may hold. A face of n vertices counts as n - 2.
inline constexpr std::size_t kMaxTriangles = 500'000'000;

using Point = std::array<double, 3>;
using Rgb = std::array<double, 3>;

/// A name for each face: its object, its group or its material.
struct Labels {
  /// The distinct names in UTF-8, in order of first use. Faces without a name have "".
  std::vector<std::string> names;
  /// An index into `names` for each face. If empty, no face has a name.
  std::vector<std::uint32_t> of_face;
};

/// What a material library says of one material.
struct Material {
  std::string name;
  std::optional<Rgb> reflectance;  ///< `Kd`
  Rgb emission{};                  ///< `Ke`
};

/// Polygons, numbered from 0. The front of a face is the side from which it runs anticlockwise.
struct Mesh {
  std::vector<Point> vertices;
  /// The vertex indices of all faces, one face after another, at least three for each.
  std::vector<std::uint32_t> corners;
  /// Where each face starts in `corners`, followed by `corners.size()`.
  std::vector<std::uint32_t> face_starts{0};
  /// So many of the last faces only block rays: view factors give them no row and no column.
  std::size_t blocker_count = 0;

  Labels objects;
  Labels groups;
  Labels materials;
  /// The materials that the mesh's libraries define. A face may name one that is not here.
  std::vector<Material> material_library;
  /// The libraries that the file names but that were not found, as the file spells them.
  std::vector<std::string> missing_libraries;
  /// If the faces are patches, the number of the face that each was cut from, in ascending order.
  std::vector<std::uint32_t> parents;
  /// How far rounding may have moved a vertex along each axis, which decides what is coplanar. If
  /// unset, it is found from the digits of the coordinates, so set it if you transform them.
  std::optional<Point> rounding;

  [[nodiscard]] std::size_t face_count() const { return face_starts.size() - 1; }

  [[nodiscard]] std::span<const std::uint32_t> face(std::size_t index) const {
    return {corners.data() + face_starts[index], corners.data() + face_starts[index + 1]};
  }
};

struct ReadOptions {
  /// The most threads to use, or 0 for all cores.
  unsigned threads = 0;
};

/// Reads a file in the format that `mesh_format` finds for it, with the libraries or buffers that
/// it names. A path that ends in `.gz` is unpacked, and `-` is OBJ on standard input. Throws
/// InputError, naming the file, the line and the cause.
[[nodiscard]] Mesh read_mesh(const std::filesystem::path& path, const ReadOptions& options = {});

}  // namespace rayface
