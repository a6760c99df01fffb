#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "rayface/mesh.hpp"
#include "read/text.hpp"

namespace rayface::read {

struct ObjOptions {
  unsigned threads = 0;
  /// About a millisecond of work, and small enough to stay in a core's cache.
  std::size_t part_bytes = std::size_t{128} << 10;
};

struct Obj {
  /// Without its material library.
  Mesh mesh;
  /// The arguments of the `mtllib` records.
  std::vector<std::string> libraries;
};

/// Reads an OBJ text in parallel parts. The result does not depend on the options.
/// Throws InputError.
[[nodiscard]] Obj read_obj(const Text& text, const ObjOptions& options);

}  // namespace rayface::read
