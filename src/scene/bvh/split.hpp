// Makes the leaves. A long, slanted pair fills little of its box, so its box is cut into tighter
// pieces, in the manner of Karras and Aila (2013). The pair itself stays whole.
#pragma once

#include <bit>

#include "kernels/geometry/faces.hpp"
#include "scene/bvh/draft.hpp"

namespace rayface {

inline constexpr int kMaxSplitLevels = 8;

RF_INLINE Box bounds(const TrianglePair& pair) {
  return merge(bounds(pair.triangle(0)), pair.corner(3));
}

/// The boxes of what lies of a pair within `box`, below and above a plane across `axis`.
RF_INLINE Array<Box, 2> cut_pair(const TrianglePair& pair, const Box& box, int axis, float plane) {
  Box below = Box::empty();
  Box above = Box::empty();
  const auto add_edge = [&](int from, int to) {
    const Vec3f a = pair.corner(from);
    const Vec3f b = pair.corner(to);
    if (a[axis] <= plane) below = merge(below, a);
    if (a[axis] >= plane) above = merge(above, a);
    if ((a[axis] < plane) == (b[axis] < plane)) return;
    const Vec3f cut = advance(a, b - a, (plane - a[axis]) / (b[axis] - a[axis])).with(axis, plane);
    below = merge(below, cut);
    above = merge(above, cut);
  };
  add_edge(0, 1);
  add_edge(1, 3);
  add_edge(3, 2);
  add_edge(2, 0);
  add_edge(1, 2);
  return {intersect(below, box), intersect(above, box)};
}

/// The roundest binary number in the middle of a range. Neighbours are cut at the same planes,
/// which are those of the Z-order curve too.
RF_INLINE float round_plane(float low, float high) {
  const float margin = (high - low) * 0.1F;
  float step = bit_cast<float>(bit_cast<std::uint32_t>(high - low) & 0x7f800000U) * 4;
  for (int i = 0; i < 4; ++i, step /= 2) {
    const float plane = floorf((high - margin) / step) * step;
    if (plane >= low + margin) return plane;
  }
  return (low + high) / 2;
}

/// A piece is cut again while that promises to save more box area than `least_saving`.
struct SplitRule {
  float least_saving;
  int max_levels;
};

/// Calls `visit(Box)` for pieces that together hold the pair.
template <class Visit>
RF_INLINE void for_each_piece(const Faces& faces, std::size_t index, SplitRule rule, Visit visit) {
  const TrianglePair& pair = faces.pairs[index];
  // The clipped boxes are widened before they are compared: exact ones can miss a nearly flat pair.
  const float margin =
      max(faces.planes[2 * index].epsilon, faces.planes[2 * index + 1].epsilon) / 2;
  const Box whole = bounds(pair);
  const Vec3f shadow = abs(pair.triangle(0).area_vector()) + abs(pair.triangle(1).area_vector());
  // The share of the box that cutting could save: none for a pair that fills its sides.
  const float waste = 1 - 0.8F * (shadow.x + shadow.y + shadow.z) / whole.widened(margin).area();

  struct Piece {
    Box box;
    int level;
  };
  Array<Piece, kMaxSplitLevels + 1> stack;
  int size = 0;
  stack[size++] = {whole.widened(margin / 4), 0};
  while (size > 0) {
    const Piece piece = stack[--size];
    if (piece.level == rule.max_levels || !(piece.box.area() * waste > rule.least_saving)) {
      visit(intersect(piece.box, whole).widened(margin));
      continue;
    }
    const Vec3f extent = piece.box.size();
    const int axis = extent.x == largest(extent) ? 0 : extent.y == largest(extent) ? 1 : 2;
    const float plane = round_plane(piece.box.low[axis], piece.box.high[axis]);
    const Array<Box, 2> halves = cut_pair(pair, whole, axis, plane);
    for (int side = 0; side < 2; ++side) {
      const Box half = intersect(halves[side].widened(margin / 4), piece.box);
      if (!half.is_empty()) stack[size++] = {half, piece.level + 1};
    }
  }
}

/// Sets where the pieces of `count` pairs start, taking every `stride`th, and returns their number.
template <Executor E>
std::uint32_t count_pieces(E& executor, const Faces& faces, SplitRule rule, std::uint32_t count,
                           std::uint32_t stride, std::uint32_t* start) {
  executor.for_each("count pieces", count, [=] RF_SHARED(std::uint32_t i) {
    start[i] = 0;
    for_each_piece(faces, std::size_t{i} * stride, rule, [&](const Box& /*piece*/) { ++start[i]; });
  });
  return sizes_to_starts(executor, start, count);
}

/// Makes at most `max_leaves`, or one for each pair if that is more.
template <Executor E>
Buffer<Leaf> make_leaves(E& executor, const Faces& faces, std::uint32_t max_leaves) {
  const std::uint32_t count = faces.pair_count;
  const auto starts = executor.template allocate<std::uint32_t>(count + 1);
  std::uint32_t* const start = starts.data();

  // Starts at the mean area of a leaf in a tidy scene, and coarsens until the pieces fit.
  // The levels are so few that the pieces can be counted in 32 bits.
  SplitRule rule{4 / static_cast<float>(count), min(kMaxSplitLevels, std::countl_zero(count))};
  const auto coarsen_until = [&](std::uint32_t most, std::uint32_t stride) {
    for (;; rule.least_saving *= 2) {
      const std::uint32_t pieces =
          count_pieces(executor, faces, rule, count / stride, stride, start);
      if (pieces <= most / stride) return pieces;
    }
  };
  const std::uint32_t budget = max(max_leaves, count);
  // Slivers start with hundreds of pieces each, so a sample goes most of the way first.
  constexpr std::uint32_t kSample = 512;
  if (count > 8 * kSample) coarsen_until(2 * budget, count / kSample);
  const std::uint32_t total = coarsen_until(budget, 1);

  auto leaves = executor.template allocate<Leaf>(total);
  Leaf* const leaf = leaves.data();
  executor.for_each("cut pieces", count, [=] RF_SHARED(std::uint32_t i) {
    Leaf* next = leaf + start[i];
    for_each_piece(faces, i, rule, [&](const Box& piece) { *next++ = {piece, i}; });
  });
  return leaves;
}

}  // namespace rayface
