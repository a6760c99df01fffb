// The tree while it is being built: linked both ways, so that it can be rearranged.
#pragma once

#include "backend/executor.hpp"
#include "kernels/geometry/tree.hpp"

namespace rayface {

inline constexpr std::uint32_t kNoNode = ~0U;

/// Keeps the number of every node and branch within 31 bits.
inline constexpr std::size_t kMaxLeaves = 1U << 29;

/// A box around a triangle pair, or around a piece of one.
struct Leaf {
  Box box;
  std::uint32_t pair;
};

struct alignas(16) DraftNode {
  Box box;
  /// A leaf has its pair here, twice.
  Array<std::uint32_t, 2> children;
};

/// The leaves come first, then the inner nodes, and the root last.
struct Draft {
  DraftNode* nodes;
  std::uint32_t* parent;
  /// The most steps from each node down to a leaf.
  std::uint32_t* height;
  std::uint32_t leaves;

  [[nodiscard]] RF_INLINE std::uint32_t size() const { return 2 * leaves - 1; }
  [[nodiscard]] RF_INLINE std::uint32_t root() const { return size() - 1; }
  [[nodiscard]] RF_INLINE bool is_leaf(std::uint32_t node) const { return node < leaves; }

  [[nodiscard]] RF_INLINE std::uint32_t sibling(std::uint32_t node) const {
    const Array<std::uint32_t, 2>& both = nodes[parent[node]].children;
    return both[0] ^ both[1] ^ node;
  }

  RF_INLINE void adopt(std::uint32_t node, Array<std::uint32_t, 2> children) const {
    nodes[node].children = children;
    parent[children[0]] = parent[children[1]] = node;
  }

  /// Brings an inner node's box and height up to date with its children's.
  RF_INLINE void fit(std::uint32_t node) const {
    const Array<std::uint32_t, 2> both = nodes[node].children;
    nodes[node].box = merge(nodes[both[0]].box, nodes[both[1]].box);
    height[node] = max(height[both[0]], height[both[1]]) + 1;
  }
};

}  // namespace rayface
