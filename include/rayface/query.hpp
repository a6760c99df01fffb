#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>

// What all queries share.

namespace rayface {

/// The most rays that one query may trace, over all faces.
inline constexpr std::uint64_t kMaxRays = std::uint64_t{1} << 53;

/// In place of a face's number: the ray met no face.
inline constexpr std::int32_t kEscaped = -1;

/// Told how many rays are done, out of how many. It is called on the query's own thread, about ten
/// times a second and at the end. An exception that it throws cancels the query and reaches the
/// caller; the scene stays usable.
using Progress = std::function<void(std::uint64_t done, std::uint64_t total)>;

/// Which of a ray's crossings count.
enum class HitMode {
  first,  ///< The face on which it ends.
  all,    ///< Every face that it would pass through.
};

/// The faces from `first` up to `end`, in steps: one worker's part of a job. `faces_of_worker`
/// deals them out so that the workers finish together.
struct FaceRange {
  std::uint64_t first = 0;
  /// It may lie past the last face.
  std::uint64_t end = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t step = 1;
  /// The neighbouring faces that each step takes, from 1 to `step`.
  std::uint64_t width = 1;
};

/// The kernel launches that traced a query's rays. All zero on the CPU.
struct LaunchStats {
  std::uint64_t launches = 0;
  /// The largest extent of any of their grids along x, y and z.
  std::array<std::uint32_t, 3> max_grid{};
};

}  // namespace rayface
