// The bounding volume hierarchy as rays read it: a binary tree with a triangle pair in each leaf.
#pragma once

#include <cstdint>

#include "kernels/math/box.hpp"

namespace rayface {

/// No leaf lies deeper than this. The builder sees to it, and the traversal's stack relies on it.
inline constexpr int kMaxDepth = 72;

/// An inner node's index, or for a leaf the complement of its pair's.
using Link = std::int32_t;

inline constexpr Link kNoLink = INT32_MIN;

RF_INLINE bool is_inner(Link link) { return link >= 0; }
RF_INLINE bool is_leaf(Link link) { return link < 0 && link != kNoLink; }
RF_INLINE Link link_to_pair(std::uint32_t pair) { return static_cast<Link>(~pair); }
RF_INLINE std::uint32_t pair_of(Link leaf) { return ~static_cast<std::uint32_t>(leaf); }

/// A box and what it holds, in 24 bytes. Centre and half extent spare the box test the sorting of
/// near and far planes.
struct alignas(8) Branch {
  Vec3f centre;
  float half_z;
  UpperBounds half_xy;
  Link link;

  static RF_INLINE Branch around(const Box& box, Link link) {
    const Vec3f centre = box.centre();
    const Vec3f half = upper(box.high - centre, centre - box.low);
    return {centre, half.z, {half.x, half.y}, link};
  }

  [[nodiscard]] RF_INLINE Vec3f half() const { return {half_xy.first(), half_xy.second(), half_z}; }

  [[nodiscard]] RF_INLINE bool overlaps(const Box& box) const {
    return largest(upper(box.low - centre, centre - box.high) - half()) <= 0;
  }
};

/// 48 bytes, which the GPU reads with three instructions.
struct alignas(16) Node : Array<Branch, 2> {};

/// Names a branch in four bytes: twice its node's index, plus which of the two it is.
using BranchId = std::uint32_t;

inline constexpr BranchId kRootBranch = ~0U;

struct Tree {
  /// Null if there is no tree, and every pair is to be tested.
  const Node* nodes;
  Branch root;

  [[nodiscard]] RF_INLINE Branch branch(BranchId id) const {
    if (id == kRootBranch) return root;
    return nodes[id / 2][id % 2];
  }
};

}  // namespace rayface
