#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "rayface/query.hpp"
#include "rayface/scene.hpp"

namespace rayface {

/// In the per-ray table: the face has no area, so the ray was not shot.
inline constexpr std::int32_t kNotShot = -2;

struct CountOptions {
  /// The rays that each face shoots: origins uniform over it, directions cosine-weighted.
  std::uint64_t rays = 1024;
  std::uint64_t seed = 0;
  /// Makes the back of each face shoot and receive as a surface of its own.
  bool two_sided = false;
  Progress progress{};
  /// If set, is handed the rows × rays table of the face that each ray hit, in row-major pieces.
  std::function<void(std::span<const std::int32_t>)> per_ray{};
  /// With HitMode::all, rays pass through faces and are counted at each. `per_ray` must be empty.
  HitMode hits = HitMode::first;
  /// The faces that shoot, and that have rows in the per-ray table. All faces block and receive.
  FaceRange faces{};
};

/// Intersection counts, in columns with a row for each face. With two sides, row 2f is the front of
/// face f and row 2f + 1 its back, and each receives only the rays that end on that side.
struct Counts {
  bool two_sided = false;
  /// The rays that the row shot: with HitMode::first, the sum of the next three columns.
  std::vector<std::uint64_t> rays;
  /// Where the row's own rays ended: on the front of a face, on the back of one, or nowhere.
  std::vector<std::uint64_t> hit_front, hit_back, escaped;
  /// The rays of all rows that ended on this face's front, and on its back.
  std::vector<std::uint64_t> received_front, received_back;
  LaunchStats launch_stats;
};

/// Shoots rays from every face and counts where they end. The counts depend on the mesh, `rays`,
/// `seed` and `two_sided` alone. Throws InputError if `rays` is 0 or the total is past kMaxRays.
[[nodiscard]] Counts count(const Scene& scene, const CountOptions& options = {});

}  // namespace rayface
