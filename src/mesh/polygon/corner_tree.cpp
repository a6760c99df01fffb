#include "mesh/polygon/corner_tree.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace rayface::polygon {
namespace {

/// Covers the rounding of a parallelogram, given that coordinates are below 2 and slopes up to 1.
constexpr double kPadding = 32 * std::numeric_limits<double>::epsilon();

auto lower_along(std::span<const Point2> outline, std::size_t axis) {
  return [=](std::uint32_t a, std::uint32_t b) { return outline[a][axis] < outline[b][axis]; };
}

}  // namespace

CornerTree::CornerTree(std::span<const Point2> outline)
    : order_(outline.size()), leaf_of_(outline.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  build(outline, 0, 0, static_cast<std::uint32_t>(outline.size()));
}

void CornerTree::remove(std::uint32_t corner) {
  std::size_t node_index = leaf_of_[corner];
  Node& leaf = nodes_[node_index];
  const auto remaining = std::span(order_).subspan(leaf.begin, leaf.remaining--);
  *std::find(remaining.begin(), remaining.end(), corner) = remaining.back();
  while (node_index != 0) {
    node_index = (node_index - 1) / 2;
    --nodes_[node_index].remaining;
  }
}

bool CornerTree::Bounds::may_touch(const Triangle2& triangle) const {
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const auto [least, most] =
        std::minmax({triangle[0][axis], triangle[1][axis], triangle[2][axis]});
    if (most < low[axis] || least > high[axis]) return false;
  }
  for (std::size_t side = 0; side < 3; ++side) {
    const auto is_outside = [&](const Point2& point) {
      return turn(triangle[side], triangle[(side + 1) % 3], point) < 0;
    };
    if (std::all_of(parallelogram.begin(), parallelogram.end(), is_outside)) return false;
  }
  return true;
}

CornerTree::Bounds CornerTree::enclose(std::span<const Point2> outline,
                                       std::span<const std::uint32_t> corners) {
  Bounds bounds;
  std::array<std::array<Point2, 2>, 2> extremes{};
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const auto [least, most] =
        std::minmax_element(corners.begin(), corners.end(), lower_along(outline, axis));
    extremes[axis] = {outline[*least], outline[*most]};
    bounds.low[axis] = outline[*least][axis];
    bounds.high[axis] = outline[*most][axis];
  }

  // Sweep the chord between the two ends of the long axis along the short one, over all corners.
  const std::size_t along = bounds.long_axis();
  const std::size_t across = 1 - along;
  const auto [start, end] = extremes[along];
  const double length = end[along] - start[along];
  const double slope = length > 0 ? (end[across] - start[across]) / length : 0;
  double below = 0;
  double above = 0;
  for (const std::uint32_t corner : corners) {
    const Point2& point = outline[corner];
    const double offset = point[across] - start[across] - slope * (point[along] - start[along]);
    below = std::min(below, offset);
    above = std::max(above, offset);
  }
  bounds.parallelogram = {start, end, start, end};
  for (std::size_t i = 0; i < 4; ++i) {
    bounds.parallelogram[i][across] += i < 2 ? below - kPadding : above + kPadding;
  }
  return bounds;
}

void CornerTree::build(std::span<const Point2> outline, std::size_t node_index, std::uint32_t begin,
                       std::uint32_t size) {
  const auto corners = std::span(order_).subspan(begin, size);
  const Node node{
      .bounds = enclose(outline, corners), .begin = begin, .size = size, .remaining = size};
  nodes_.resize(std::max(nodes_.size(), node_index + 1));
  nodes_[node_index] = node;
  if (node.is_leaf()) {
    for (const std::uint32_t corner : corners) leaf_of_[corner] = node_index;
    return;
  }
  const std::uint32_t half = size / 2;
  std::nth_element(corners.begin(), corners.begin() + half, corners.end(),
                   lower_along(outline, node.bounds.long_axis()));
  build(outline, 2 * node_index + 1, begin, half);
  build(outline, 2 * node_index + 2, begin + half, size - half);
}

}  // namespace rayface::polygon
