// Improves a tree by parallel reinsertion (Meister and Bittner 2018): every node looks for the
// place where it would make the boxes smallest, and those moves that do not collide are carried
// out.
#pragma once

#include "tree/draft.hpp"

namespace rayface {

/// Puts a node beside `target`, under `pivot`, the lowest ancestor of both.
struct Move {
  /// By how much the sum of the inner nodes' areas falls.
  float gain = 0;
  std::uint32_t target = kNoNode;
  std::uint32_t pivot = kNoNode;
};

/// Branch and bound, through the subtrees beside the node's path to the root.
RF_INLINE Move best_move(const Draft& draft, std::uint32_t node) {
  // Boxes that all overlap defeat the bound. This keeps the search from taking quadratic time.
  constexpr int kMaxVisits = 256;
  struct Candidate {
    std::uint32_t node;
    float gain;
  };
  Array<Candidate, 32> stack;
  int size = 0;

  const Box box = draft.nodes[node].box;
  const float area = box.area();
  std::uint32_t pivot = draft.parent[node];
  const std::uint32_t sibling = draft.sibling(node);
  std::uint32_t beside = sibling;
  Box remainder = draft.nodes[beside].box;  // The pivot's box without the node.
  float freed = draft.nodes[pivot].box.area();
  Move best{.gain = freed / 100};  // Less is not worth standing in another move's way.
  stack[size++] = {beside, freed};
  for (int visit = 0; visit < kMaxVisits; ++visit) {
    if (size == 0) {
      if (pivot == draft.root()) break;
      if (pivot != draft.parent[node]) freed += draft.nodes[pivot].box.area() - remainder.area();
      beside = draft.sibling(pivot);
      pivot = draft.parent[pivot];
      remainder = merge(remainder, draft.nodes[beside].box);
      stack[size++] = {beside, freed};
    }
    const Candidate candidate = stack[--size];
    const DraftNode there = draft.nodes[candidate.node];
    const float gain = candidate.gain - merge(there.box, box).area();
    if (gain > best.gain && candidate.node != sibling) best = {gain, candidate.node, pivot};
    const float gain_below = gain + there.box.area();
    if (!draft.is_leaf(candidate.node) && gain_below - area > best.gain && size + 2 <= 32) {
      stack[size++] = {there.children[0], gain_below};
      stack[size++] = {there.children[1], gain_below};
    }
  }
  return best;
}

/// The nodes whose links a move changes.
RF_INLINE Array<std::uint32_t, 6> touched_by(const Draft& draft, std::uint32_t node,
                                             std::uint32_t target) {
  const std::uint32_t parent = draft.parent[node];
  return {node, draft.sibling(node), parent, draft.parent[parent], target, draft.parent[target]};
}

/// Of two moves that collide, that with the higher bid is made.
RF_INLINE std::uint64_t bid_of(const Move& move, std::uint32_t node) {
  return std::uint64_t{bit_cast<std::uint32_t>(move.gain)} << 32 | node;
}

RF_INLINE bool wins(const Draft& draft, const std::uint64_t* bids, std::uint32_t node,
                    const Move& move) {
  const std::uint64_t bid = bid_of(move, node);
  const Array<std::uint32_t, 6> touched = touched_by(draft, node, move.target);
  for (int i = 0; i < 6; ++i) {
    if (bids[touched[i]] != bid) return false;
  }
  // Two nodes that moved into each other's subtrees would make a cycle.
  for (std::uint32_t above = move.target; above != move.pivot; above = draft.parent[above]) {
    if (bids[above] > bid && static_cast<std::uint32_t>(bids[above]) == above) return false;
  }
  return true;
}

/// The node's parent leaves its place to the sibling, and joins the node with the target.
RF_INLINE void carry_out(const Draft& draft, std::uint32_t node, std::uint32_t target) {
  const auto replace = [&](std::uint32_t old_child, std::uint32_t new_child) {
    const std::uint32_t parent = draft.parent[old_child];
    Array<std::uint32_t, 2>& children = draft.nodes[parent].children;
    children[children[0] == old_child ? 0 : 1] = new_child;
    draft.parent[new_child] = parent;
  };
  const std::uint32_t parent = draft.parent[node];
  replace(parent, draft.sibling(node));
  replace(target, parent);
  draft.adopt(parent, {target, node});
}

/// Recomputes all boxes and heights. Of the two climbers that reach a node, the second goes on.
template <class Executor>
void refit(Executor& executor, const Draft& draft, std::uint32_t* arrivals) {
  fill(executor, arrivals, draft.leaves, 0U);
  executor.for_each("refit", draft.leaves, [=] RF_SHARED(std::uint32_t leaf) {
    for (std::uint32_t node = draft.parent[leaf]; node != kNoNode; node = draft.parent[node]) {
      const AtomicRef<std::uint32_t> arrived(arrivals[node - draft.leaves]);
      if (arrived.fetch_add(1, kAcquireRelease) == 0) return;
      draft.fit(node);
    }
  });
}

/// The tree may come out deeper than kMaxDepth.
template <class Executor>
void reinsert(Executor& executor, const Draft& draft, int rounds) {
  const auto move_buffer = executor.template allocate<Move>(draft.size());
  const auto bid_buffer = executor.template allocate<std::uint64_t>(draft.size());
  const auto arrivals = executor.template allocate<std::uint32_t>(draft.leaves);
  Move* const moves = move_buffer.data();
  std::uint64_t* const bids = bid_buffer.data();
  for (int round = 0; round < rounds; ++round) {
    fill(executor, bids, draft.size(), std::uint64_t{0});
    executor.for_each("find moves", draft.size(), [=] RF_SHARED(std::uint32_t node) {
      const bool movable = node != draft.root() && draft.parent[node] != draft.root();
      const Move move = movable ? best_move(draft, node) : Move{};
      moves[node] = move;
      if (move.target == kNoNode) return;
      const Array<std::uint32_t, 6> touched = touched_by(draft, node, move.target);
      for (int i = 0; i < 6; ++i) atomic_max(bids[touched[i]], bid_of(move, node));
    });
    executor.for_each("judge moves", draft.size(), [=] RF_SHARED(std::uint32_t node) {
      Move& move = moves[node];
      if (move.target != kNoNode && !wins(draft, bids, node, move)) move.target = kNoNode;
    });
    executor.for_each("make moves", draft.size(), [=] RF_SHARED(std::uint32_t node) {
      if (moves[node].target != kNoNode) carry_out(draft, node, moves[node].target);
    });
    refit(executor, draft, arrivals.data());
  }
}

}  // namespace rayface
