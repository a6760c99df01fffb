#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/read/records.hpp"
#include "io/read/text.hpp"
#include "rayface/mesh.hpp"

namespace rayface::read {

struct Obj {
  /// Without its material library.
  Mesh mesh;
  /// The arguments of the `mtllib` records.
  std::vector<std::string> libraries;
};

/// Reads an OBJ text in parallel chunks. The result does not depend on their size. Throws
/// InputError.
[[nodiscard]] Obj read_obj(const Text& text, std::size_t chunk_bytes = kChunkBytes);

}  // namespace rayface::read
