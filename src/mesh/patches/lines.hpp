#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "kernels/math/vec3.hpp"
#include "rayface/mesh.hpp"

namespace rayface::patches {

inline constexpr std::uint32_t kNoLine = ~0U;

/// One edge of an outline: a stretch of a line, between two places from 0 to 1 along it.
struct Edge {
  /// The vertex at `from`.
  std::uint32_t start = 0;
  /// kNoLine if nothing will cut the edge.
  std::uint32_t line = kNoLine;
  double from = 0, to = 1;
};

/// The lines along which patches meet, with the vertices that cuts have put on them. A patch takes
/// all the vertices on its edges as corners, its neighbours' too, so that there is no T-junction.
class Lines {
 public:
  explicit Lines(std::vector<Point> vertices) : vertices_(std::move(vertices)) {}

  [[nodiscard]] Vec3d position(std::uint32_t vertex) const {
    return bit_cast<Vec3d>(vertices_[vertex]);
  }

  /// An edge of the mesh. Faces share its line if they share its ends, or only their coordinates.
  [[nodiscard]] Edge shared(std::uint32_t start, std::uint32_t end);
  /// The same, but without a line unless `shared` has given it one.
  [[nodiscard]] Edge find(std::uint32_t start, std::uint32_t end) const;
  /// An edge along a new line.
  [[nodiscard]] Edge draw(std::uint32_t start, std::uint32_t end);
  /// The stretch between two shares of an edge's length, in their order. It gets a vertex to start.
  [[nodiscard]] Edge part(const Edge& edge, double from, double to);

  /// Appends the vertices along an edge, from its start and without its end.
  void append_corners(const Edge& edge, std::vector<std::uint32_t>& corners) const;
  /// Call it once, last.
  [[nodiscard]] std::vector<Point> take_vertices() { return std::move(vertices_); }

 private:
  struct Line {
    std::uint32_t start, end;
    std::map<double, std::uint32_t> cuts{};
  };
  using Ends = std::array<Point, 2>;
  struct HashEnds {
    std::size_t operator()(const Ends& ends) const;
  };

  [[nodiscard]] Ends ends_of(std::uint32_t start, std::uint32_t end) const;
  [[nodiscard]] Edge along(std::uint32_t line, std::uint32_t start) const;
  [[nodiscard]] std::uint32_t vertex_at(Line& line, double place);

  std::vector<Point> vertices_;
  std::vector<Line> lines_;
  std::unordered_map<Ends, std::uint32_t, HashEnds> shared_;
};

}  // namespace rayface::patches
