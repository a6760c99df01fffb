#pragma once

#include <string_view>

#include "rayface/mesh.hpp"

namespace rayface {

/// Throws InputError unless the mesh keeps all that `Mesh` promises and has a face.
void validate(const Mesh& mesh);

/// Throws InputError unless there are no labels, or a named one for each of so many faces.
void validate_labels(const Labels& labels, std::size_t faces, std::string_view kind);

/// Throws InputError for one that is not finite or lies absurdly far.
void validate_vertices(std::span<const Point> vertices);

}  // namespace rayface
