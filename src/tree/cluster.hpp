// Builds the tree from the leaves up, by parallel locally-ordered clustering (Meister and Bittner
// 2018): clusters lie along the Z-order curve, and two merge when each is the other's best
// neighbour.
#pragma once

#include <bit>
#include <utility>

#include "exec/spatial_order.hpp"
#include "tree/draft.hpp"

namespace rayface {

struct alignas(16) Cluster {
  Box box;
  std::uint32_t node;
  /// What its boxes' areas are multiplied by: a little more for each level of its height, or
  /// nested boxes would be gathered one by one into a chain.
  float handicap;
};

/// The cluster near `self` in the list with which it makes the smallest box.
RF_INLINE std::uint32_t best_neighbour(const Cluster* clusters, std::uint32_t count,
                                       std::uint32_t self) {
  constexpr std::uint32_t kRadius = 12;
  const Cluster own = clusters[self];
  std::uint64_t best = ~std::uint64_t{0};
  for (std::uint32_t i = self - min(self, kRadius); i < min(count, self + kRadius + 1); ++i) {
    // Costs that nearly agree are a tie, which both ends break the same way. Otherwise a regular
    // or gently graded mesh would merge one pair a round.
    const Cluster other = clusters[i];
    const float cost = merge(own.box, other.box).area() * max(own.handicap, other.handicap);
    const std::uint64_t rank = bit_cast<std::uint32_t>(cost) >> 16;
    if (i != self) best = min(best, rank << 32 | (i ^ self));
  }
  return static_cast<std::uint32_t>(best) ^ self;
}

template <class Executor>
void place_leaves(Executor& executor, const Leaf* leaves, const Draft& draft, Cluster* clusters) {
  const auto order = spatial_order(
      executor, draft.leaves, [=] RF_SHARED(std::uint32_t i) { return leaves[i].box.centre(); });
  const std::uint32_t* const sorted = order.data();
  executor.for_each("place leaves", draft.leaves, [=] RF_SHARED(std::uint32_t i) {
    const Leaf leaf = leaves[sorted[i]];
    draft.nodes[i] = {leaf.box, {leaf.pair, leaf.pair}};
    draft.parent[i] = kNoNode;
    draft.height[i] = 0;
    clusters[i] = {leaf.box, i, 1};
  });
}

/// Fills the draft with a tree over the leaves that is no deeper than kMaxDepth.
template <class Executor>
void cluster_leaves(Executor& executor, const Leaf* leaves, const Draft& draft) {
  auto current = executor.template allocate<Cluster>(draft.leaves);
  auto next = executor.template allocate<Cluster>(draft.leaves);
  const auto choices = executor.template allocate<std::uint32_t>(draft.leaves);
  const auto places = executor.template allocate<std::uint32_t>(draft.leaves + 1);
  std::uint32_t* const choice = choices.data();
  std::uint32_t* const place = places.data();
  const auto tallest_buffer = executor.template allocate<int>(1);
  int* const tallest = tallest_buffer.data();
  fill(executor, tallest, 1, 0);
  place_leaves(executor, leaves, draft, current.data());

  constexpr int kMaxRounds = 200;
  std::uint32_t count = draft.leaves;
  bool balance = false;
  for (int round = 0; count > 1; ++round) {
    // When only enough levels are left for a balanced tree, or progress is slow, clusters merge
    // with the one beside them, whatever their boxes. A round adds at most one level.
    const int spare_levels = kMaxDepth - static_cast<int>(std::bit_width(count));
    balance = balance || round >= kMaxRounds ||
              (round >= spare_levels && read_back(executor, tallest) >= spare_levels);
    const Cluster* const clusters = current.data();
    Cluster* const merged = next.data();
    executor.for_each("choose neighbours", count, [=] RF_SHARED(std::uint32_t i) {
      choice[i] = balance ? min(i ^ 1U, count - 1) : best_neighbour(clusters, count, i);
    });
    executor.for_each("mark survivors", count, [=] RF_SHARED(std::uint32_t i) {
      place[i] = choice[choice[i]] == i && choice[i] < i ? 0 : 1;
    });
    executor.exclusive_sum(place, count + 1);
    executor.for_each("merge clusters", count, [=] RF_SHARED(std::uint32_t i) {
      const std::uint32_t other = choice[i];
      if (choice[other] != i || other == i) {
        merged[place[i]] = clusters[i];
      } else if (i < other) {
        // Each merge so far has removed one cluster and made one node.
        const std::uint32_t node = 2 * draft.leaves - count + (other - place[other]);
        draft.adopt(node, {clusters[i].node, clusters[other].node});
        draft.fit(node);
        draft.parent[node] = kNoNode;
        atomic_max(*tallest, static_cast<int>(draft.height[node]));
        merged[place[i]] = {draft.nodes[node].box, node,
                            1 + 0.02F * static_cast<float>(draft.height[node])};
      }
    });
    count = read_back(executor, place + count);
    std::swap(current, next);
  }
}

}  // namespace rayface
