#pragma once

#include <vector>

#include "io/read/text.hpp"
#include "rayface/mesh.hpp"

namespace rayface::read {

/// The materials of an MTL text, in its order. Throws InputError.
[[nodiscard]] std::vector<Material> read_mtl(const Text& text);

}  // namespace rayface::read
