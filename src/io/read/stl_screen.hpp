#pragma once

#include <string>
#include <vector>

#include "io/read/source.hpp"
#include "rayface/mesh.hpp"

namespace rayface::read {

/// What Assimp loses of an STL text: it keeps one word of a name, and seven digits of a number.
struct StlDetail {
  std::vector<std::string> solids;
  std::vector<Point> vertices;
};

/// Checks that an STL file is whole, since Assimp leaks memory where it gives up on one. Returns
/// its detail, of which a binary file has none. Throws InputError.
[[nodiscard]] StlDetail screen_stl(const Source& source);

}  // namespace rayface::read
