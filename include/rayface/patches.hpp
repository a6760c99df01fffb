#pragma once

#include <cstddef>

#include "rayface/mesh.hpp"

namespace rayface {

/// The most faces that `subdivide` may add to a mesh.
inline constexpr std::size_t kMaxPatches = 20'000'000;

/// Cuts faces into patches with no edge longer than `max_edge`, in the mesh's own unit. The patches
/// are the faces of the result, with the names of their `parents`. A closed mesh stays closed.
///
/// `flip` is as the scene will have it, since it decides how a bent quad folds. Throws InputError
/// for an invalid mesh, a length that is not above 0, or more than kMaxPatches.
[[nodiscard]] Mesh subdivide(const Mesh& mesh, double max_edge, bool flip = false);

}  // namespace rayface
