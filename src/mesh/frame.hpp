#pragma once

#include "kernels/geometry/frame.hpp"
#include "rayface/mesh.hpp"

namespace rayface {

/// The frame of a valid mesh. A huge ground plane or a stray face lies outside its bulk.
[[nodiscard]] Frame fit_frame(const Mesh& mesh);

}  // namespace rayface
