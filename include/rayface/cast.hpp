#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "rayface/query.hpp"
#include "rayface/scene.hpp"
#include "rayface/table.hpp"
#include "rayface/vectors.hpp"

// Queries with the caller's own rays. Their results are the same on every back end, bit for bit.
// Each throws InputError, with the ray's index, if a ray is not finite or has no direction.

struct CUstream_st;

namespace rayface {

/// In the mesh's own coordinates. Directions may have any length. A face that the origin lies on
/// is not hit.
struct Rays {
  Vectors origins, directions;

  [[nodiscard]] std::size_t size() const { return origins.count; }
};

enum class Memory {
  host,
  device,  ///< That of the scene's card.
};

struct CastOptions {
  /// Faces farther from the origin than this are not hit.
  double max_distance = std::numeric_limits<double>::infinity();
  /// Ends each ray at its origin plus its direction, for the line of sight between two points. A
  /// face that the end lies on is not hit.
  bool segments = false;
  /// Lets rays pass through the backs of faces.
  bool fronts_only = false;
  /// Where the rays lie, and so where the results do.
  Memory memory = Memory::host;
  /// With Memory::device, the query follows the work in this `cudaStream_t`. It is done on return.
  CUstream_st* stream = nullptr;
  Progress progress{};
};

/// Columns with a row for each hit.
struct Hits {
  /// kEscaped for a miss.
  Values<std::int32_t> face;
  /// From the origin, in the mesh's unit. Infinite for a miss.
  Values<float> distance;
  /// 1 where the ray meets the back of the face.
  Values<std::uint8_t> back;
  LaunchStats launch_stats;
};

/// The first hit of each ray.
[[nodiscard]] Hits cast(const Scene& scene, const Rays& rays, const CastOptions& options = {});

/// The caller's room for the columns of `Hits`, with a row for each ray. Any may be null.
struct HitColumns {
  std::int32_t* face = nullptr;
  float* distance = nullptr;
  std::uint8_t* back = nullptr;
};

/// As `cast`, into the caller's memory.
LaunchStats cast_into(const Scene& scene, const Rays& rays, const HitColumns& into,
                      const CastOptions& options = {});

struct Occlusion {
  /// 1 for each ray that hits a face.
  Values<std::uint8_t> blocked;
  LaunchStats launch_stats;
};

/// Whether each ray hits any face. It is faster than `cast`.
[[nodiscard]] Occlusion occluded(const Scene& scene, const Rays& rays,
                                 const CastOptions& options = {});

/// The crossings of ray i are rows `starts[i]` up to `starts[i + 1]` of `hits`, the nearest first.
struct Crossings {
  Values<std::uint64_t> starts;
  Hits hits;
};

/// Every face that each ray passes through. A shared edge or vertex counts once.
[[nodiscard]] Crossings cast_all(const Scene& scene, const Rays& rays,
                                 const CastOptions& options = {});

/// For each face, the rays that hit its front and its back.
struct RayCounts {
  Values<std::uint64_t> received_front, received_back;
  LaunchStats launch_stats;
};

[[nodiscard]] RayCounts count_rays(const Scene& scene, const Rays& rays,
                                   HitMode hits = HitMode::first, const CastOptions& options = {});

}  // namespace rayface
