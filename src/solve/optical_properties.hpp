#pragma once

#include <vector>

#include "rayface/radiosity.hpp"

namespace rayface::solve {

/// The number in its file of a face, which may be a patch.
[[nodiscard]] inline std::size_t original_face(const Mesh& mesh, std::size_t face) {
  return mesh.parents.empty() ? face : mesh.parents[face];
}

/// For each face but the blockers.
struct OpticalProperties {
  std::vector<Rgb> reflectance, emission;
};

/// Takes each face's values from the options, or else from its material. Throws InputError, with
/// the name, if a reflectance is missing or a value is out of range.
[[nodiscard]] OpticalProperties find_optical_properties(const Mesh& mesh,
                                                        const RadiosityOptions& options);

/// Whether light can be this strong: finite, not negative, and with range left for all its
/// reflections.
[[nodiscard]] bool is_strength(const Rgb& colour);

}  // namespace rayface::solve
