#include "mesh/patches/blocks.hpp"

#include <algorithm>
#include <cmath>

#include "mesh/measure.hpp"
#include "mesh/polygon/quad.hpp"

namespace rayface::patches {
namespace {

using Corners = std::span<const std::uint32_t>;

/// Lengths this near count as equal, so that another unit gives the same patches.
constexpr double kRounding = 1e-9;

double distance(const Lines& lines, std::uint32_t a, std::uint32_t b) {
  return length(lines.position(b) - lines.position(a));
}

/// The length of edge `i` of a polygon.
double edge_length(const Lines& lines, Corners polygon, std::size_t i) {
  return distance(lines, polygon[i % polygon.size()], polygon[(i + 1) % polygon.size()]);
}

double cosine_at(const Lines& lines, Corners polygon, std::size_t i) {
  const auto arm = [&](std::size_t to) {
    return lines.position(polygon[to % polygon.size()]) - lines.position(polygon[i]);
  };
  const Vec3d next = arm(i + 1);
  const Vec3d previous = arm(i + polygon.size() - 1);
  return dot(next, previous) / (length(next) * length(previous));
}

bool has_long_edge(const Lines& lines, Corners polygon, double max_edge) {
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    if (parts_in(edge_length(lines, polygon, i), max_edge) > 1) return true;
  }
  return false;
}

bool has_area(const Lines& lines, Corners triangle) {
  return triangle_area({lines.position(triangle[0]), lines.position(triangle[1]),
                        lines.position(triangle[2])}) > 0;
}

/// Whether a face is a flat, convex quad whose angles are near enough to right for a grid.
bool suits_grid(const Lines& lines, Corners face) {
  constexpr double kMostCosine = 0.75;
  if (face.size() != 4) return false;
  std::array<Point, 4> corners{};
  for (std::size_t i = 0; i < 4; ++i) {
    if (!(std::abs(cosine_at(lines, face, i)) <= kMostCosine)) return false;
    corners[i] = bit_cast<Point>(lines.position(face[i]));
  }
  return polygon::is_flat_and_convex(corners);
}

/// The cross cuts join the two opposite edges that are more alike in length.
QuadBlock quad_block(Corners quad, Lines& lines) {
  const auto unlikeness = [&](std::size_t i) {
    return std::abs(std::log(edge_length(lines, quad, i) / edge_length(lines, quad, i + 2)));
  };
  const std::size_t first = unlikeness(1) < unlikeness(0) - kRounding ? 1 : 0;
  QuadBlock block;
  for (std::size_t i = 0; i < 4; ++i) {
    block[i] = lines.shared(quad[(first + i) % 4], quad[(first + i + 1) % 4]);
  }
  return block;
}

/// The cross cuts run beside the shortest edge.
QuadBlock triangle_block(const std::array<Edge, 3>& edges, const Lines& lines) {
  const auto length_of = [&](std::size_t i) {
    return distance(lines, edges[i].start, edges[(i + 1) % 3].start);
  };
  std::size_t base = 0;
  for (const std::size_t i : {1, 2}) {
    if (length_of(i) < length_of(base) * (1 - kRounding)) base = i;
  }
  const Edge& from_apex = edges[(base + 2) % 3];
  return {from_apex, edges[base], edges[(base + 1) % 3], Edge{from_apex.start}};
}

/// A blunt triangle would give sheared patches, so it is first cut into two right ones.
void add_triangle(Corners triangle, Lines& lines, std::vector<QuadBlock>& blocks) {
  constexpr double kBluntCosine = -0.4;
  const auto edge = [&](std::size_t i) {
    return lines.shared(triangle[i % 3], triangle[(i + 1) % 3]);
  };
  std::size_t tip = 0;
  while (tip < 3 && cosine_at(lines, triangle, tip) > kBluntCosine) ++tip;
  if (tip == 3) return blocks.push_back(triangle_block({edge(0), edge(1), edge(2)}, lines));

  const double foot = cosine_at(lines, triangle, (tip + 1) % 3) *
                      edge_length(lines, triangle, tip) / edge_length(lines, triangle, tip + 1);
  const Edge before = lines.part(edge(tip + 1), 0, foot);
  const Edge after = lines.part(edge(tip + 1), foot, 1);
  const Edge down = lines.draw(triangle[tip], after.start);
  blocks.push_back(triangle_block({edge(tip), before, lines.part(down, 1, 0)}, lines));
  blocks.push_back(triangle_block({down, after, edge(tip + 2)}, lines));
}

/// The parts that the longer of edges `i` and `i` + 2 needs.
double parts_along(const QuadBlock& block, std::size_t i, double max_edge, const Lines& lines) {
  return parts_in(std::max(distance(lines, block[i].start, block[i + 1].start),
                           distance(lines, block[i + 2].start, block[(i + 3) % 4].start)),
                  max_edge);
}

/// Cuts a quad across its first and third edges, and hands each piece to `take`, turned so that
/// its first and third edges are those not yet cut. `join(start, end)` makes each edge between two.
template <class Join, class Take>
void slice(const QuadBlock& quad, double max_edge, Lines& lines, Join join, Take take) {
  const auto count = static_cast<std::uint32_t>(parts_along(quad, 0, max_edge, lines));
  const auto share = [&](std::uint32_t parts) { return parts / static_cast<double>(count); };
  Edge behind = quad[3];
  for (std::uint32_t i = 0; i < count; ++i) {
    // An apex has no line to cut: the pieces meet in it.
    const auto part = [&](const Edge& edge, std::uint32_t from) {
      return edge.line == kNoLine ? edge : lines.part(edge, share(from), share(from + 1));
    };
    const Edge near = part(quad[0], i);
    const Edge far = part(quad[2], count - i - 1);
    const Edge ahead = i + 1 < count ? join(part(quad[0], i + 1).start, far.start) : quad[1];
    take(QuadBlock{ahead, far, behind, near});
    behind = {far.start, ahead.line, 1, 0};
  }
}

}  // namespace

double parts_in(double length, double max_edge) {
  return std::max(1.0, std::ceil(length / max_edge * (1 - kRounding)));
}

void add_blocks(Corners face, Corners triangles, double max_edge, Lines& lines,
                std::vector<QuadBlock>& blocks) {
  // A diagonal tells of a large face with short edges, such as a disc.
  bool is_large = has_long_edge(lines, face, max_edge);
  for (std::size_t i = 0; face.size() > 4 && !is_large && i < triangles.size(); i += 3) {
    is_large = has_long_edge(lines, triangles.subspan(i, 3), 2 * max_edge);
  }
  if (!is_large) return;
  if (suits_grid(lines, face)) return blocks.push_back(quad_block(face, lines));
  for (std::size_t i = 0; i < triangles.size(); i += 3) {
    const Corners triangle = triangles.subspan(i, 3);
    if (has_area(lines, triangle)) add_triangle(triangle, lines, blocks);
  }
}

double count_patches(const QuadBlock& block, double max_edge, const Lines& lines) {
  const double mean_width = (distance(lines, block[1].start, block[2].start) +
                             distance(lines, block[3].start, block[0].start)) /
                            2;
  return parts_along(block, 0, max_edge, lines) * parts_in(mean_width, max_edge);
}

void cut(const QuadBlock& block, double max_edge, Lines& lines, Outlines& patches) {
  const auto cross_cut = [&](std::uint32_t start, std::uint32_t end) {
    return lines.draw(start, end);
  };
  const auto border = [](std::uint32_t start, std::uint32_t /*end*/) { return Edge{start}; };
  const auto keep = [&](const QuadBlock& patch) {
    for (std::size_t i = 0; i < 4; ++i) {
      const bool is_apex =
          lines.position(patch[i].start) == lines.position(patch[(i + 1) % 4].start);
      if (!is_apex) patches.edges.push_back(patch[i]);
    }
    patches.starts.push_back(patches.edges.size());
  };
  slice(block, max_edge, lines, cross_cut,
        [&](const QuadBlock& strip) { slice(strip, max_edge, lines, border, keep); });
}

}  // namespace rayface::patches
