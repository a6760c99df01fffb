#pragma once

#include <cstdint>
#include <vector>

#include "kernels/math/portable.hpp"
#include "rayface/query.hpp"

namespace rayface {

/// Throws InputError unless the width is from 1 to the step.
void require_valid(const FaceRange& range);

/// Whether a valid range has a face. Most have no gaps, and are spared the division.
RF_INLINE bool has(const FaceRange& range, std::uint64_t face) {
  return face >= range.first && face < range.end &&
         (range.width == range.step || (face - range.first) % range.step < range.width);
}

inline bool has_all(const FaceRange& range, std::uint64_t face_count) {
  return range.first == 0 && range.end >= face_count && range.width == range.step;
}

/// The faces of a range, in ascending order. Throws InputError if it is not valid.
[[nodiscard]] std::vector<std::uint32_t> faces_in(const FaceRange& range, std::uint64_t face_count);

/// Adds the launches of one part of a job to those of others.
void add_launches(LaunchStats& whole, const LaunchStats& part);

}  // namespace rayface
