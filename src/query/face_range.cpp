#include "query/face_range.hpp"

#include <algorithm>

#include "rayface/error.hpp"

namespace rayface {

void require_valid(const FaceRange& range) {
  if (range.step == 0) throw InputError("a range of faces needs a step of at least 1");
  if (range.width == 0 || range.width > range.step) {
    throw InputError("a range of faces needs a width from 1 to its step");
  }
}

std::vector<std::uint32_t> faces_in(const FaceRange& range, std::uint64_t face_count) {
  require_valid(range);
  std::vector<std::uint32_t> faces;
  const std::uint64_t end = std::min(range.end, face_count);
  for (std::uint64_t run = range.first; run < end; run += std::min(range.step, end)) {
    for (std::uint64_t i = 0; i < std::min(range.width, end - run); ++i) {
      faces.push_back(static_cast<std::uint32_t>(run + i));
    }
  }
  return faces;
}

void add_launches(LaunchStats& whole, const LaunchStats& part) {
  whole.launches += part.launches;
  for (std::size_t axis = 0; axis < whole.max_grid.size(); ++axis) {
    whole.max_grid[axis] = std::max(whole.max_grid[axis], part.max_grid[axis]);
  }
}

}  // namespace rayface
