// Joins triangles that share an edge into pairs, which halves the tree and shares the face test's
// work. Exporters write such triangles close together, so only a few neighbours in the file are
// tried. Corners are compared by position, so the mesh need not be welded.
#pragma once

#include "backend/executor.hpp"
#include "kernels/geometry/faces.hpp"

namespace rayface {

/// In place of a partner's number.
inline constexpr std::uint32_t kUnpaired = ~0U;
inline constexpr std::uint32_t kLeftOut = kUnpaired - 1;

/// Turns the triangles until `first` runs from b to c where `second` runs from a to b, backwards.
/// Returns false, with both as they were, if they share no such edge.
RF_INLINE bool align_on_shared_edge(Triangle<float>& first, Triangle<float>& second) {
  for (int i = 0; i < 3; ++i, first = first.turned()) {
    for (int j = 0; j < 3; ++j, second = second.turned()) {
      // A second triangle that ends where it starts would be taken for a missing one.
      if (first.b == second.b && first.c == second.a && !(second.c == second.a)) return true;
    }
  }
  return false;
}

/// The free neighbour that makes the tightest pair with triangle `self`, or kUnpaired.
RF_INLINE std::uint32_t best_partner(const Triangle<float>* triangles, const std::uint32_t* partner,
                                     std::uint32_t count, std::uint32_t self) {
  constexpr std::uint32_t kRadius = 4;
  Triangle<float> own = triangles[self];
  const Box own_box = bounds(own);
  std::uint32_t best = kUnpaired;
  float least_growth = 1.0F;
  for (std::uint32_t i = self - min(self, kRadius); i < min(count, self + kRadius + 1); ++i) {
    if (i == self || partner[i] != kUnpaired) continue;
    Triangle<float> other = triangles[i];
    const Box box = bounds(other);
    const float growth = merge(own_box, box).area() / (own_box.area() + box.area());
    // Both ends of a tie break it the same way, so that a regular strip pairs up at once.
    const bool better = growth != least_growth ? growth < least_growth : (i ^ self) < (best ^ self);
    if (better &&
        (self < i ? align_on_shared_edge(own, other) : align_on_shared_edge(other, own))) {
      best = i;
      least_growth = growth;
    }
  }
  return best;
}

/// Gives partners to the triangles marked kUnpaired, where two choose each other. The outcome does
/// not depend on the order of the steps: rounding in the face test follows from it.
template <Executor E>
void find_partners(E& executor, const Triangle<float>* triangles, std::uint32_t count,
                   std::uint32_t* partner) {
  constexpr int kRounds = 3;
  const auto choices = executor.template allocate<std::uint32_t>(count);
  std::uint32_t* const choice = choices.data();
  for (int round = 0; round < kRounds; ++round) {
    executor.for_each("choose partners", count, [=] RF_SHARED(std::uint32_t i) {
      choice[i] = partner[i] == kUnpaired ? best_partner(triangles, partner, count, i) : kUnpaired;
    });
    executor.for_each("match partners", count, [=] RF_SHARED(std::uint32_t i) {
      if (choice[i] != kUnpaired && choice[choice[i]] == i) partner[i] = choice[i];
    });
  }
}

/// Whether triangle `self` is the first of a pair, or stands alone.
RF_INLINE bool leads_pair(std::uint32_t self, std::uint32_t partner) {
  return partner != kLeftOut && self < partner;
}

/// Sets the corners of the pair that triangle `self` leads.
RF_INLINE void set_corners(TrianglePair& pair, const Triangle<float>* triangles, std::uint32_t self,
                           std::uint32_t partner) {
  Triangle<float> first = triangles[self];
  Vec3f last = first.c;
  if (partner != kUnpaired) {
    Triangle<float> second = triangles[partner];
    align_on_shared_edge(first, second);
    last = second.c;
  }
  for (int axis = 0; axis < 3; ++axis) {
    pair.rows[axis] = {{first.a[axis], first.b[axis], first.c[axis], last[axis]}};
  }
}

}  // namespace rayface
