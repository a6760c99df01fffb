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

/// The triangles in the order of their faces. Corner k of triangle i has the number 3i + k.
struct Neighbours {
  const Triangle<float>* triangles;
  /// Three for each triangle, before any `flip`.
  const std::uint32_t* vertices;
  const Vec3d* points;
  bool flip;

  /// The corner so many places on in the same triangle.
  static RF_INLINE std::uint32_t next(std::uint32_t corner, std::uint32_t places) {
    return corner - corner % 3 + (corner + places) % 3;
  }

  [[nodiscard]] RF_INLINE std::uint32_t vertex(std::uint32_t corner) const {
    return vertices[flip ? next(corner, corner % 3) : corner];
  }

  /// Rounding to float makes one of corners that are apart in a thin mesh.
  [[nodiscard]] RF_INLINE bool coincide(std::uint32_t a, std::uint32_t b) const {
    return vertex(a) == vertex(b) || points[vertex(a)] == points[vertex(b)];
  }
};

/// Finds corners from which the first triangle runs from b to c where the second runs from a to b,
/// backwards. Returns false if they share no such edge.
RF_INLINE bool find_shared_edge(const Neighbours& all, std::uint32_t first, std::uint32_t second,
                                Array<std::uint32_t, 2>& starts) {
  Triangle<float> one = all.triangles[first];
  Triangle<float> other = all.triangles[second];
  for (std::uint32_t i = 0; i < 3; ++i, one = one.turned()) {
    for (std::uint32_t j = 0; j < 3; ++j, other = other.turned()) {
      // A second triangle that ends where it starts would be taken for a missing one.
      if (!(one.b == other.b && one.c == other.a) || other.c == other.a) continue;
      starts = {3 * first + i, 3 * second + j};
      if (all.coincide(Neighbours::next(starts[0], 1), Neighbours::next(starts[1], 1)) &&
          all.coincide(Neighbours::next(starts[0], 2), starts[1])) {
        return true;
      }
    }
  }
  return false;
}

/// The free neighbour that makes the tightest pair with triangle `self`, or kUnpaired.
RF_INLINE std::uint32_t best_partner(const Neighbours& all, const std::uint32_t* partner,
                                     std::uint32_t count, std::uint32_t self) {
  constexpr std::uint32_t kRadius = 4;
  const Box own_box = bounds(all.triangles[self]);
  std::uint32_t best = kUnpaired;
  float least_growth = 1.0F;
  for (std::uint32_t i = self - min(self, kRadius); i < min(count, self + kRadius + 1); ++i) {
    if (i == self || partner[i] != kUnpaired) continue;
    const Box box = bounds(all.triangles[i]);
    const float growth = merge(own_box, box).area() / (own_box.area() + box.area());
    // Both ends of a tie break it the same way, so that a regular strip pairs up at once.
    const bool better = growth != least_growth ? growth < least_growth : (i ^ self) < (best ^ self);
    Array<std::uint32_t, 2> starts{};
    if (better && find_shared_edge(all, min(self, i), max(self, i), starts)) {
      best = i;
      least_growth = growth;
    }
  }
  return best;
}

/// Gives partners to the triangles marked kUnpaired, where two choose each other. The outcome does
/// not depend on the order of the steps: rounding in the face test follows from it.
template <Executor E>
void find_partners(E& executor, const Neighbours& all, std::uint32_t count,
                   std::uint32_t* partner) {
  constexpr int kRounds = 3;
  const auto choices = executor.template allocate<std::uint32_t>(count);
  std::uint32_t* const choice = choices.data();
  for (int round = 0; round < kRounds; ++round) {
    executor.for_each("choose partners", count, [=] RF_SHARED(std::uint32_t i) {
      choice[i] = partner[i] == kUnpaired ? best_partner(all, partner, count, i) : kUnpaired;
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

/// The corners, as Neighbours numbers them, of the pair that triangle `self` leads.
RF_INLINE Array<std::uint32_t, 4> choose_corners(const Neighbours& all, std::uint32_t self,
                                                 std::uint32_t partner) {
  Array<std::uint32_t, 2> starts{3 * self, 3 * self};
  if (partner != kUnpaired) find_shared_edge(all, self, partner, starts);
  return {{starts[0], Neighbours::next(starts[0], 1), Neighbours::next(starts[0], 2),
           Neighbours::next(starts[1], 2)}};
}

}  // namespace rayface
