#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "mesh/polygon/vector.hpp"

namespace rayface::polygon {

/// A k-d tree over the corners of a flattened outline, for finding those in a triangle.
class CornerTree {
 public:
  explicit CornerTree(std::span<const Point2> outline);

  /// Leaves a corner out of later searches.
  void remove(std::uint32_t corner);

  /// A corner for which `accept` is true. Those in or on the anticlockwise `triangle` are tried,
  /// with a few near it.
  template <typename Accept>
  [[nodiscard]] std::optional<std::uint32_t> find(const Triangle2& triangle, const Accept& accept,
                                                  std::size_t node_index = 0) {
    const Node& node = nodes_[node_index];
    ++steps_;
    if (node.remaining == 0 || !node.bounds.may_touch(triangle)) return std::nullopt;
    if (node.is_leaf()) {
      steps_ += node.remaining;
      for (const std::uint32_t corner : std::span(order_).subspan(node.begin, node.remaining)) {
        if (accept(corner)) return corner;
      }
      return std::nullopt;
    }
    const auto found = find(triangle, accept, 2 * node_index + 1);
    return found ? found : find(triangle, accept, 2 * node_index + 2);
  }

  /// The nodes and corners that all searches so far have looked at.
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

 private:
  static constexpr std::uint32_t kLeafSize = 12;

  /// A box, and a parallelogram that leans with the corners. With the box alone, each sliver along
  /// a slanted row of corners would have to visit the whole row.
  struct Bounds {
    Point2 low{}, high{};
    std::array<Point2, 4> parallelogram{};

    [[nodiscard]] std::size_t long_axis() const {
      return high[1] - low[1] > high[0] - low[0] ? 1 : 0;
    }
    [[nodiscard]] bool may_touch(const Triangle2& triangle) const;
  };

  /// A range of `order_`. In a leaf, the remaining corners come first.
  struct Node {
    Bounds bounds;
    std::uint32_t begin = 0, size = 0, remaining = 0;

    [[nodiscard]] bool is_leaf() const { return size <= kLeafSize; }
  };

  static Bounds enclose(std::span<const Point2> outline, std::span<const std::uint32_t> corners);
  void build(std::span<const Point2> outline, std::size_t node_index, std::uint32_t begin,
             std::uint32_t size);

  /// The children of node i are 2i + 1 and 2i + 2.
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> leaf_of_;
  std::uint64_t steps_ = 0;
};

}  // namespace rayface::polygon
