#pragma once

#include <cstdint>
#include <vector>

#include "rayface/mesh.hpp"

namespace rayface {

/// Cuts every face of a valid mesh into triangles, in parallel, and returns three vertex indices
/// for each. A face of n corners gives exactly n - 2 triangles, wound as the face is, so those of
/// face f start at triangle `face_starts[f] - 2 * f`. Every edge of a face is an edge of one of its
/// triangles, which keeps a closed mesh closed; some triangles may have no area.
///
/// A bent quad is cut along the diagonal that makes it a ridge, so that its front cannot see
/// itself. With `flip`, that side is the back.
[[nodiscard]] std::vector<std::uint32_t> triangulate(const Mesh& mesh, bool flip);

}  // namespace rayface
