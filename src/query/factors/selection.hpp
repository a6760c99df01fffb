#pragma once

#include <span>
#include <string>
#include <vector>

#include "rayface/mesh.hpp"

namespace rayface::factors {

// Each of these marks what one of the patterns matches. A pattern is a
// name or a shell pattern. One that matches nothing is an InputError.

[[nodiscard]] std::vector<bool> select_names(std::span<const std::string> patterns,
                                             std::span<const std::string> names);

/// Among the first `faces` faces, by number, object, group or material.
[[nodiscard]] std::vector<bool> select_faces(std::span<const std::string> patterns,
                                             const Mesh& mesh, std::size_t faces);

}  // namespace rayface::factors
