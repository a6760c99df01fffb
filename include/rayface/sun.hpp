#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "rayface/query.hpp"
#include "rayface/scene.hpp"
#include "rayface/sun_path.hpp"
#include "rayface/surfaces.hpp"
#include "rayface/table.hpp"

namespace rayface {

/// Tregenza's patches of the sky, in bands from the horizon up, each clockwise from north.
inline constexpr std::size_t kSkyPatches = 145;

/// The most rows × directions that `per_direction` keeps.
inline constexpr std::uint64_t kMaxPerDirection = 250'000'000;

struct SunOptions {
  /// The rays from each face in each direction. If unset, `usual_sun_rays`.
  std::optional<std::uint64_t> rays{};
  /// The cosine-weighted rays from each face that find its sky and ground views, or 0 for none.
  std::uint64_t sky_rays = 1024;
  std::uint64_t seed = 0;
  /// Gives the back of each face a row of its own.
  bool two_sided = false;
  /// Also finds the view factor to each patch of the sky.
  bool sky_patches = false;
  /// Also keeps each direction's own results.
  bool per_direction = false;
  /// The faces that get rows. All faces cast shadows.
  FaceRange faces{};
  Progress progress{};
};

/// At least 16, and enough for 1,024 over all directions.
[[nodiscard]] std::uint64_t usual_sun_rays(std::size_t directions);

/// Columns with a row for each face of the range, or for its front and then its back. Those that
/// the options do not ask for are empty. Shares and means are of the open area, and a row
/// that has none has zeros.
struct Sunlight {
  bool two_sided = false;
  /// The hours of the directions in which the sun is up.
  double daylight_hours = 0;
  /// Over the directions, the sum of hours × the share of the face that is lit.
  std::vector<double> sun_hours;
  /// The mean share that is lit: `sun_hours` over `daylight_hours`, or 0 if there are none.
  std::vector<double> sunlit;
  /// The sum of hours × weight × the share that is lit × the cosine of the sun to the normal.
  std::vector<double> exposure;
  /// The view factors to what lies beyond the mesh, above the horizon and below it.
  std::vector<double> sky_view, ground_view;
  /// Rows × kSkyPatches view factors, row-major. Each row adds up to its `sky_view`.
  std::vector<double> sky_patches;
  /// Rows × directions, row-major: the share that is lit, and that times the cosine.
  std::vector<float> sunlit_by_direction, exposure_by_direction;
  /// All that were traced. None is for a face that is turned away from the sun.
  std::uint64_t rays = 0;
  LaunchStats launch_stats;
  /// The range, as SunOptions had it.
  FaceRange faces{};
};

/// Finds how much of each face the sun reaches. A direction below the horizon is night, and sheds
/// no light. Throws InputError for a zero or non-finite direction, negative hours or weights, no
/// rays, or a job past kMaxRays or kMaxPerDirection.
[[nodiscard]] Sunlight sun(const Scene& scene, std::span<const SunDirection> directions,
                           const Compass& compass, const SunOptions& options = {});

/// The columns of `rayface sun`, for a result with all faces. A surface gets the mean of its faces
/// by open area. The table borrows from the scene.
[[nodiscard]] Table sun_table(const Scene& scene, const Sunlight& light,
                              GroupBy by = GroupBy::face);

/// `direction`, `face` or `surface`, then `sunlit,exposure`, for each pair that has sun. The result
/// must have all faces and come from `per_direction`. The table borrows from the scene.
[[nodiscard]] Table per_direction_table(const Scene& scene, const Sunlight& light,
                                        GroupBy by = GroupBy::face);

}  // namespace rayface
