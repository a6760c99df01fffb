#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "rayface/mesh.hpp"

namespace rayface::read {

/// A name that holds from one face on, until the next run starts.
struct LabelRun {
  std::size_t first_face = 0;
  std::string name;
};

/// Gives each face the name of its run. The runs are in the order of their first faces.
[[nodiscard]] Labels label_faces(const std::vector<LabelRun>& runs, std::size_t face_count);

}  // namespace rayface::read
