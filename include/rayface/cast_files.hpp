#pragma once

#include <filesystem>
#include <memory>

#include "rayface/cast.hpp"
#include "rayface/surfaces.hpp"

// The input and the output of `rayface cast`. All lies in the host's memory.

namespace rayface {

struct RayFile {
  Rays rays;
  /// Holds the numbers that `rays` refers to.
  std::shared_ptr<const void> owner;
};

/// Reads a NumPy array of shape (n, 6), or CSV with the columns `ox,oy,oz,dx,dy,dz`. The path `-`
/// is standard input. Throws InputError, naming the file and the cause.
[[nodiscard]] RayFile read_rays(const std::filesystem::path& path, const ReadOptions& options = {});

/// `ray,face,distance,side`, with a row for each ray.
[[nodiscard]] Table cast_table(const Hits& hits);
/// The same, with a row for each crossing.
[[nodiscard]] Table cast_table(const Crossings& crossings);
/// `ray,blocked`
[[nodiscard]] Table cast_table(const Occlusion& occlusion);
/// The faces or surfaces with `received_front,received_back`. It borrows from the scene.
[[nodiscard]] Table cast_table(const Scene& scene, const RayCounts& counts,
                               GroupBy by = GroupBy::face);

}  // namespace rayface
