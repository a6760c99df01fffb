#pragma once

#include <array>
#include <filesystem>
#include <string>

#include "rayface/mesh.hpp"

namespace rayface::test {

/// The project's root: where it was built, unless the environment's RAYFACE_SOURCE_DIR says.
[[nodiscard]] std::filesystem::path source_dir();

inline constexpr std::array kSampleScenes{"cornell_box",          "cube", "facing_plates",
                                          "perpendicular_plates", "room", "shapiro"};

inline Mesh sample_scene(const std::string& name) {
  return read_mesh(source_dir() / "scenes" / (name + ".obj"));
}

}  // namespace rayface::test
