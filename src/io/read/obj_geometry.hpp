#pragma once

#include <string_view>

#include "io/read/extent.hpp"
#include "rayface/mesh.hpp"

namespace rayface::read {

/// The second pass over a surveyed part: writes its vertices and faces into `mesh`, from `start`
/// on. The mesh has its final size already, so parts can be read side by side. Throws Fault.
void read_obj_geometry(std::string_view part, const Extent& start, Mesh& mesh);

}  // namespace rayface::read
