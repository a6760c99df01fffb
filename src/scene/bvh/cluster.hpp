// Builds the tree from the leaves up, by parallel locally-ordered clustering (Meister and Bittner
// 2018): clusters lie along the Z-order curve, and two merge when each is the other's best
// neighbour.
#pragma once

#include "backend/spatial_order.hpp"
#include "backend/team.hpp"
#include "backend/transfer.hpp"
#include "scene/bvh/draft.hpp"

namespace rayface {

struct alignas(16) Cluster {
  Box box;
  std::uint32_t node;
  /// What its boxes' areas are multiplied by: a little more for each level of its height, or
  /// nested boxes would be gathered one by one into a chain.
  float handicap;
};

/// The cluster within `radius` of `self` in the list with which it makes the smallest box.
RF_INLINE std::uint32_t best_neighbour(const Cluster* clusters, std::uint32_t count,
                                       std::uint32_t self, std::uint32_t radius) {
  const Cluster own = clusters[self];
  std::uint64_t best = ~std::uint64_t{0};
  for (std::uint32_t i = self - min(self, radius); i < min(count, self + radius + 1); ++i) {
    // Costs that nearly agree are a tie, which both ends break the same way. Otherwise a regular
    // or gently graded mesh would merge one pair a round.
    const Cluster other = clusters[i];
    const float cost = merge(own.box, other.box).area() * max(own.handicap, other.handicap);
    const std::uint64_t rank = bit_cast<std::uint32_t>(cost) >> 16;
    if (i != self) best = min(best, rank << 32 | (i ^ self));
  }
  return static_cast<std::uint32_t>(best) ^ self;
}

template <Executor E>
void place_leaves(E& executor, const Leaf* leaves, const Draft& draft, Cluster* clusters) {
  const SpatialOrder order = spatial_order(
      executor, draft.leaves, [=] RF_SHARED(std::uint32_t i) { return leaves[i].box.centre(); });
  const std::uint32_t* const sorted = order.numbers.data();
  executor.for_each("place leaves", draft.leaves, [=] RF_SHARED(std::uint32_t i) {
    const Leaf leaf = leaves[sorted[i]];
    draft.nodes[i] = {leaf.box, {leaf.pair, leaf.pair}};
    draft.parent[i] = kNoNode;
    draft.height[i] = 0;
    clusters[i] = {leaf.box, i, 1};
  });
}

/// What a round leaves to the next.
struct RoundOutcome {
  std::uint32_t clusters;
  /// The height of the tallest.
  int tallest;
};

/// A round of merging: `choose` and `mark` for each cluster, a sum over `place`, then `merge`.
struct Round {
  Draft draft;
  Cluster* clusters;
  Cluster* merged;
  std::uint32_t* choice;
  std::uint32_t* place;
  RoundOutcome* outcome;
  std::uint32_t radius;
  std::uint32_t count = draft.leaves;
  int number = 0;
  /// Clusters merge with the one beside them, whatever their boxes.
  bool balance = false;

  RF_INLINE void choose(std::uint32_t i) const {
    choice[i] = balance ? min(i ^ 1U, count - 1) : best_neighbour(clusters, count, i, radius);
  }

  RF_INLINE void mark(std::uint32_t i) const {
    place[i] = choice[choice[i]] == i && choice[i] < i ? 0 : 1;
  }

  RF_INLINE void merge(std::uint32_t i) const {
    if (i == 0) outcome->clusters = place[count];
    const std::uint32_t other = choice[i];
    if (choice[other] != i || other == i) {
      merged[place[i]] = clusters[i];
    } else if (i < other) {
      // Each merge so far has removed one cluster and made one node.
      const std::uint32_t node = 2 * draft.leaves - count + (other - place[other]);
      draft.adopt(node, {clusters[i].node, clusters[other].node});
      draft.fit(node);
      draft.parent[node] = kNoNode;
      atomic_max(outcome->tallest, static_cast<int>(draft.height[node]));
      merged[place[i]] = {draft.nodes[node].box, node,
                          1 + 0.02F * static_cast<float>(draft.height[node])};
    }
  }

  /// It balances when progress is slow, or when only enough levels are left for a balanced tree. A
  /// round adds at most one level.
  [[nodiscard]] RF_INLINE Round next(RoundOutcome left) const {
    constexpr int kMaxRounds = 200;
    int levels = left.tallest;
    for (std::uint32_t rest = left.clusters; rest > 0; rest /= 2) ++levels;
    return {draft,      merged,
            clusters,   choice,
            place,      outcome,
            radius,     left.clusters,
            number + 1, balance || number + 1 >= kMaxRounds || levels >= kMaxDepth};
  }
};

template <Executor E>
Round run_round(E& executor, const Round& round) {
  executor.for_each("choose neighbours", round.count,
                    [=] RF_SHARED(std::uint32_t i) { round.choose(i); });
  executor.for_each("mark survivors", round.count,
                    [=] RF_SHARED(std::uint32_t i) { round.mark(i); });
  executor.exclusive_sum(round.place, round.count + 1);
  executor.for_each("merge clusters", round.count,
                    [=] RF_SHARED(std::uint32_t i) { round.merge(i); });
  return round.next(read_back(executor, round.outcome));
}

/// Most rounds are of few clusters, and are left to a team.
RF_INLINE void run_last_rounds(Round round) {
  for (; round.count > 1; round = round.next(*round.outcome)) {
    Team::for_each(round.count, [&](std::uint32_t i) { round.choose(i); });
    Team::for_each(round.count, [&](std::uint32_t i) { round.mark(i); });
    Team::exclusive_sum(round.place, round.count + 1);
    Team::for_each(round.count, [&](std::uint32_t i) { round.merge(i); });
  }
}

/// Fills the draft with a tree over the leaves that is no deeper than kMaxDepth.
template <Executor E>
void cluster_leaves(E& executor, const Leaf* leaves, const Draft& draft, std::uint32_t radius) {
  const auto clusters = executor.template allocate<Cluster>(draft.leaves);
  place_leaves(executor, leaves, draft, clusters.data());
  const auto merged = executor.template allocate<Cluster>(draft.leaves);
  const auto choices = executor.template allocate<std::uint32_t>(draft.leaves);
  const auto places = executor.template allocate<std::uint32_t>(draft.leaves + 1);
  const auto outcome = zeros<RoundOutcome>(executor, 1);

  constexpr std::uint32_t kFewClusters = E::kOnHost ? 512 : 6 * Team::kThreads;
  Round round{draft,         clusters.data(), merged.data(), choices.data(),
              places.data(), outcome.data(),  radius};
  while (round.count > kFewClusters) round = run_round(executor, round);
  run_as_team(executor, "last rounds", [=] RF_SHARED() { run_last_rounds(round); });
}

}  // namespace rayface
