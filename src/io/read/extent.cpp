#include "io/read/extent.hpp"

#include <spdlog/fmt/fmt.h>

#include "io/read/limits.hpp"
#include "rayface/error.hpp"
#include "rayface/mesh.hpp"

namespace rayface::read {

void check_extent(std::string_view name, const Extent& extent) {
  if (extent.faces == 0) {
    throw InputError(fmt::format("{}: the file has no faces{}", name,
                                 extent.vertices > 0 ? ", only points, lines or curves" : ""));
  }
  const auto check_limit = [&](std::size_t count, std::size_t limit, std::string_view things) {
    if (count <= limit) return;
    throw InputError(
        fmt::format("{}: {} {} are more than the limit of {}", name, count, things, limit));
  };
  check_limit(extent.vertices, kMaxVertices, "vertices");
  check_limit(extent.corners - 2 * extent.faces, kMaxTriangles, "triangles");
}

}  // namespace rayface::read
