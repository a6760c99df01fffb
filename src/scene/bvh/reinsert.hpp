// Improves a tree by parallel reinsertion (Meister and Bittner 2018): every node looks for the
// place where it would make the boxes smallest, and those moves that do not collide are carried
// out.
#pragma once

#include "scene/bvh/draft.hpp"

namespace rayface {

/// Puts a node beside `target`, under `pivot`, the lowest ancestor of both.
struct Move {
  /// By how much the sum of the inner nodes' areas falls.
  float gain = 0;
  std::uint32_t target = kNoNode;
  std::uint32_t pivot = kNoNode;
};

/// Finds a node's best move by branch and bound, through the subtrees beside its path to the root.
class MoveSearch {
 public:
  /// The children of a node that was visited.
  struct Pending {
    Array<std::uint32_t, 2> nodes;
    /// What a move among them gains before the new parent is paid for, and at most.
    float credit, bound;
  };
  /// Apart from the rest, which can then stay in registers.
  using Memory = Array<Pending, 32 + 1>;

  RF_INLINE MoveSearch(const Draft& draft, std::uint32_t node, Memory& memory)
      : draft_(draft),
        stack_(memory),
        box_(draft.nodes[node].box),
        sibling_(draft.sibling(node)),
        pivot_(draft.parent[node]) {}

  /// Climbs at most so many `levels` above the node's parent.
  RF_INLINE Move run(std::uint32_t levels) {
    Box remainder = draft_.nodes[sibling_].box;  // The pivot's box without the node.
    float freed = draft_.nodes[pivot_].box.area();
    best_.gain = freed / 100;  // Less is not worth standing in another move's way.
    search(sibling_, freed);
    for (std::uint32_t level = 0; level < levels && pivot_ != draft_.root() && steps_ > 0;
         ++level) {
      if (level > 0) freed += draft_.nodes[pivot_].box.area() - remainder.area();
      const std::uint32_t beside = draft_.sibling(pivot_);
      pivot_ = draft_.parent[pivot_];
      remainder = merge(remainder, draft_.nodes[beside].box);
      search(beside, freed);
    }
    return best_;
  }

 private:
  RF_INLINE void search(std::uint32_t subtree, float credit) {
    visit(subtree, credit);
    while (size_ > 0 && --steps_ > 0) {
      const Pending next = stack_[--size_];
      if (next.bound <= best_.gain) continue;
      visit(next.nodes[0], next.credit);
      visit(next.nodes[1], next.credit);
    }
  }

  RF_INLINE void visit(std::uint32_t target, float credit) {
    const DraftNode there = draft_.nodes[target];
    const float gain = credit - merge(there.box, box_).area();
    if (gain > best_.gain && target != sibling_) best_ = {gain, target, pivot_};
    const float credit_below = gain + there.box.area();
    // The smallest box that holds the node and touches the target's.
    const Box least{lower(box_.low, there.box.high), upper(box_.high, there.box.low)};
    const float bound = credit_below - least.area();
    // It is written in any case, to spare a branch that the CPU could not predict.
    stack_[size_] = {there.children, credit_below, bound};
    size_ += static_cast<int>(!draft_.is_leaf(target)) & static_cast<int>(bound > best_.gain) &
             static_cast<int>(size_ < 32);
  }

  const Draft& draft_;
  Memory& stack_;
  Box box_;
  std::uint32_t sibling_, pivot_;
  Move best_;
  int size_ = 0;
  /// Boxes that all overlap defeat the bound. This keeps the search from taking quadratic time.
  int steps_ = 128;
};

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
template <Executor E>
void refit(E& executor, const Draft& draft, std::uint32_t* arrivals) {
  fill(executor, arrivals, draft.leaves, 0U);
  executor.for_each("refit", draft.leaves, [=] RF_SHARED(std::uint32_t leaf) {
    for (std::uint32_t node = draft.parent[leaf]; node != kNoNode; node = draft.parent[node]) {
      const AtomicRef<std::uint32_t> arrived(arrivals[node - draft.leaves]);
      if (arrived.fetch_add(1, kAcquireRelease) == 0) return;
      draft.fit(node);
    }
  });
}

/// What the rounds share, with an entry for each node.
struct Reinsertion {
  Draft draft;
  /// Whether it wanted to move in the last round, or its links changed.
  bool* restless;
  std::uint64_t* bids;
  /// The nodes that search in this round, and the move that each has found.
  std::uint32_t* seekers;
  Move* moves;
  /// With one more entry.
  std::uint32_t* scratch;
};

/// Lists the nodes that can move, `all` or only the restless, and returns their number.
template <Executor E>
std::uint32_t list_seekers(E& executor, const Reinsertion& work, bool all) {
  const Draft draft = work.draft;
  std::uint32_t* const place = work.scratch;
  executor.for_each("mark seekers", draft.size(), [=] RF_SHARED(std::uint32_t node) {
    const bool movable = node != draft.root() && draft.parent[node] != draft.root();
    place[node] = movable && (all || work.restless[node]) ? 1 : 0;
    work.restless[node] = false;
    work.bids[node] = 0;
  });
  const std::uint32_t count = sizes_to_starts(executor, place, draft.size());
  executor.for_each("list seekers", draft.size(), [=] RF_SHARED(std::uint32_t node) {
    if (place[node + 1] > place[node]) work.seekers[place[node]] = node;
  });
  return count;
}

/// One round. If `nearby`, the lower a node is, the less far it looks.
template <Executor E>
void move_seekers(E& executor, const Reinsertion& work, std::uint32_t count, bool nearby) {
  const Draft draft = work.draft;
  executor.for_each("find moves", count, [=] RF_SHARED(std::uint32_t i) {
    const std::uint32_t node = work.seekers[i];
    MoveSearch::Memory memory;
    const Move move =
        MoveSearch(draft, node, memory).run(nearby ? 4 + 3 * draft.height[node] : ~0U);
    work.moves[i] = move;
    if (move.target == kNoNode) return;
    work.restless[node] = true;
    const Array<std::uint32_t, 6> touched = touched_by(draft, node, move.target);
    for (int k = 0; k < 6; ++k) atomic_max(work.bids[touched[k]], bid_of(move, node));
  });
  executor.for_each("judge moves", count, [=] RF_SHARED(std::uint32_t i) {
    Move& move = work.moves[i];
    if (move.target != kNoNode && !wins(draft, work.bids, work.seekers[i], move))
      move.target = kNoNode;
  });
  executor.for_each("make moves", count, [=] RF_SHARED(std::uint32_t i) {
    const std::uint32_t target = work.moves[i].target;
    if (target == kNoNode) return;
    const Array<std::uint32_t, 6> touched = touched_by(draft, work.seekers[i], target);
    for (int k = 0; k < 6; ++k) work.restless[touched[k]] = true;
    carry_out(draft, work.seekers[i], target);
  });
  refit(executor, draft, work.scratch);
}

/// A *sweep* is a round for all nodes, and a few for the restless, which are about a tenth of them.
/// The tree may come out deeper than kMaxDepth.
template <Executor E>
void reinsert(E& executor, const Draft& draft, int sweeps, bool nearby) {
  constexpr int kRoundsPerSweep = 4;
  const auto restless = executor.template allocate<bool>(draft.size());
  const auto bids = executor.template allocate<std::uint64_t>(draft.size());
  const auto seekers = executor.template allocate<std::uint32_t>(draft.size());
  const auto moves = executor.template allocate<Move>(draft.size());
  const auto scratch = executor.template allocate<std::uint32_t>(draft.size() + 1);
  const Reinsertion work{draft,          restless.data(), bids.data(),
                         seekers.data(), moves.data(),    scratch.data()};
  for (int round = 0; round < sweeps * kRoundsPerSweep; ++round) {
    const std::uint32_t count = list_seekers(executor, work, round % kRoundsPerSweep == 0);
    if (count == 0) return;
    move_seekers(executor, work, count, nearby);
  }
}

}  // namespace rayface
