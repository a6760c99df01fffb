#pragma once

#include <cstddef>
#include <functional>

namespace rayface::read {

/// About a millisecond of text, and little enough to stay in a core's cache.
inline constexpr std::size_t kPartBytes = std::size_t{128} << 10;

/// Calls `job` with each index below `count`, on the threads of the caller's arena, which start
/// them in ascending order. If several calls throw, the exception of the lowest index is passed on,
/// so the error that a user sees does not depend on timing.
void for_each_part(std::size_t count, const std::function<void(std::size_t)>& job);

}  // namespace rayface::read
