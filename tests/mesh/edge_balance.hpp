#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace rayface::test {

/// Tells whether some polygons form a closed surface: each edge is run as often one way as back.
class EdgeBalance {
 public:
  void add(std::span<const std::uint32_t> polygon) {
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const std::uint32_t next = polygon[(i + 1) % polygon.size()];
      forward_.emplace_back(polygon[i], next);
      backward_.emplace_back(next, polygon[i]);
    }
  }

  [[nodiscard]] bool is_closed() {
    std::sort(forward_.begin(), forward_.end());
    std::sort(backward_.begin(), backward_.end());
    return forward_ == backward_;
  }

 private:
  std::vector<std::pair<std::uint32_t, std::uint32_t>> forward_, backward_;
};

/// Whether there are n - 2 triangles, wound as the face is, whose rim is that of the face.
inline bool triangles_span_face(std::span<const std::uint32_t> triangles,
                                std::span<const std::uint32_t> face) {
  EdgeBalance edges;
  edges.add(std::vector(face.rbegin(), face.rend()));
  for (std::size_t i = 0; i < triangles.size(); i += 3) edges.add(triangles.subspan(i, 3));
  return triangles.size() == 3 * (face.size() - 2) && edges.is_closed();
}

}  // namespace rayface::test
