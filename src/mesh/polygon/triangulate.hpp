#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "rayface/mesh.hpp"

namespace rayface {

/// Cuts every face of a valid mesh into triangles, in parallel, and returns three vertex indices
/// for each. A face of n corners gives exactly n - 2 triangles, wound as the face is. Every edge of
/// a face is an edge of one of its triangles, which keeps a closed mesh closed; some triangles may
/// have no area.
///
/// A bent quad is cut along the diagonal that makes it a ridge, so that its front cannot see
/// itself. With `flip`, that side is the back.
[[nodiscard]] std::vector<std::uint32_t> triangulate(const Mesh& mesh, bool flip);

/// The indices of one face's triangles, among those of the whole mesh.
template <class Index>
[[nodiscard]] std::span<Index> triangles_of(const Mesh& mesh, std::size_t face,
                                            std::span<Index> all) {
  return all.subspan(3 * (mesh.face_starts[face] - 2 * face), 3 * (mesh.face(face).size() - 2));
}

}  // namespace rayface
