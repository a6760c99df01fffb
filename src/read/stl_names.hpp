#pragma once

#include <assimp/scene.h>

#include "read/source.hpp"

namespace rayface::read {

/// Gives the solids of an imported STL file their whole names. Assimp keeps only the first word.
void restore_solid_names(aiNode& root, const Source& source);

}  // namespace rayface::read
