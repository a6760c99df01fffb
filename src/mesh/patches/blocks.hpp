// A face is meshed as one or more quad blocks. Cross cuts divide a block into strips, and each
// strip is divided into patches by its own length. A sliver thus gets one row of patches, not a
// grid.
#pragma once

#include <span>

#include "mesh/patches/lines.hpp"

namespace rayface::patches {

/// A flat, convex quad. Its cross cuts run from its first edge to its third. It may be a triangle
/// whose apex is where the first edge starts, and then its fourth edge has no length and no line.
using QuadBlock = std::array<Edge, 4>;

/// The outlines of patches, one after another.
struct Outlines {
  std::vector<Edge> edges;
  /// Where each starts in `edges`, followed by their number.
  std::vector<std::uint32_t> starts{0};

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
};

/// The number of equal parts of at most `max_edge` in a length. Rounding does not add one.
[[nodiscard]] double parts_in(double length, double max_edge);

/// Appends blocks that cover a face of these corners and triangles, unless it is small enough.
void add_blocks(std::span<const std::uint32_t> face, std::span<const std::uint32_t> triangles,
                double max_edge, Lines& lines, std::vector<QuadBlock>& blocks);

/// About how many patches `cut` would make.
[[nodiscard]] double count_patches(const QuadBlock& block, double max_edge, const Lines& lines);

void cut(const QuadBlock& block, double max_edge, Lines& lines, Outlines& patches);

}  // namespace rayface::patches
