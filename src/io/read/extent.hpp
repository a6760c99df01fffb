#pragma once

#include <cstddef>
#include <string_view>

namespace rayface::read {

/// The size of some geometry, or the place in a mesh where it starts.
struct Extent {
  std::size_t vertices = 0;
  std::size_t faces = 0;
  std::size_t corners = 0;
};

/// A face of one or two vertices repeats its last, so that it keeps its number.
[[nodiscard]] constexpr std::size_t stored_corners(std::size_t in_file) {
  return in_file < 3 ? 3 : in_file;
}

/// Throws InputError if the input called `name` has no faces, or is past a limit.
void check_extent(std::string_view name, const Extent& extent);

}  // namespace rayface::read
