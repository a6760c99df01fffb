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

/// Throws InputError if the input called `name` has no faces, or is past a limit.
void check_extent(std::string_view name, const Extent& extent);

}  // namespace rayface::read
