#pragma once

#include "io/read/text.hpp"
#include "rayface/mesh.hpp"

namespace rayface::read {

/// Reads a scene in View3D's format 3. Each surface, with those that are merged into it, becomes an
/// object. Face n - 1 is surface n, or its first piece once its subsurfaces are cut out of it.
/// Further pieces follow the surfaces, and the blockers come last. Throws InputError.
[[nodiscard]] Mesh read_vs3(const Text& text);

}  // namespace rayface::read
