// Builds the tree: split, cluster, reinsert, pack.
#pragma once

#include "scene/bvh/cluster.hpp"
#include "scene/bvh/overlap.hpp"
#include "scene/bvh/reinsert.hpp"
#include "scene/bvh/split.hpp"
#include "scene/prepared.hpp"

namespace rayface {

RF_INLINE Branch branch_to(const DraftNode& node, std::uint32_t index, std::uint32_t leaves) {
  const Link link =
      index < leaves ? link_to_pair(node.children[0]) : static_cast<Link>(index - leaves);
  return Branch::around(node.box, link);
}

template <Executor E>
TreeBuffers pack_tree(E& executor, const Draft& draft) {
  TreeBuffers tree{executor.template allocate<Node>(draft.leaves - 1)};
  Node* const nodes = tree.nodes.data();
  executor.for_each("pack tree", draft.leaves - 1, [=] RF_SHARED(std::uint32_t i) {
    for (int side = 0; side < 2; ++side) {
      const std::uint32_t child = draft.nodes[draft.leaves + i].children[side];
      nodes[i][side] = branch_to(draft.nodes[child], child, draft.leaves);
    }
  });
  tree.root =
      branch_to(read_back(executor, draft.nodes + draft.root()), draft.root(), draft.leaves);
  return tree;
}

/// The most memory that the builder takes for each leaf.
inline constexpr std::uint64_t kBuilderBytesPerLeaf = 184;

struct TreeEffort {
  /// Bounds the splitting of boxes, and so the memory.
  std::uint32_t max_leaves;
  /// Of reinsertion. The first speeds the rays up most.
  int sweeps;

  /// Whether searches keep to a node's surroundings, which halves their time.
  [[nodiscard]] bool is_quick() const { return sweeps <= 1; }
};

template <Executor E>
TreeBuffers build_tree(E& executor, const Faces& faces, TreeEffort effort) {
  if (faces.pair_count == 0) return {};
  const Buffer<Leaf> leaves = make_leaves(executor, faces, effort.max_leaves);
  limit_overlap(executor, faces, leaves);
  const std::size_t size = 2 * leaves.size() - 1;
  const auto nodes = executor.template allocate<DraftNode>(size);
  const auto parents = executor.template allocate<std::uint32_t>(size);
  const auto heights = executor.template allocate<std::uint32_t>(size);
  const Draft draft{nodes.data(), parents.data(), heights.data(),
                    static_cast<std::uint32_t>(leaves.size())};

  const std::uint32_t radius = effort.is_quick() ? 8 : 12;
  cluster_leaves(executor, leaves.data(), draft, radius);
  if (effort.sweeps > 0) {
    reinsert(executor, draft, effort.sweeps, effort.is_quick());
    if (read_back(executor, draft.height + draft.root()) > kMaxDepth) {
      cluster_leaves(executor, leaves.data(), draft, radius);
    }
  }
  return pack_tree(executor, draft);
}

}  // namespace rayface
