// Where a ray ends. Each crossing is an epsilon deep, and the ray stops where it first gets through
// one. The crossings up to there are a tie, which `meets_first` settles. Neither step depends on
// the order in which crossings are found, so any tree and brute force give the same answer.
//
// Most rays have one clear crossing. The walk keeps only that, and sets ties and contacts aside.
#pragma once

#include "kernels/trace/contact.hpp"
#include "kernels/trace/pile.hpp"
#include "kernels/trace/search.hpp"

namespace rayface {

/// The coplanar rule, for sides of faces: a front beats a back, and layers are met in their order.
RF_INLINE bool meets_first(const Faces& faces, Side a, Side b) {
  if (is_back(a) != is_back(b)) return is_back(b);
  return is_back(a) ? faces.lies_on(b / 2, a / 2) : faces.lies_on(a / 2, b / 2);
}

/// Turns a side of a slot into that side of its face.
RF_INLINE Side face_side(const Faces& faces, Side side) {
  return 2 * faces.face_of(side / 2) + side % 2;
}

/// Whether a crossing is so near the ray's origin that `classify_contact` must decide on it.
template <class Real>
RF_INLINE Mask<Real> is_contact(Real distance, Real depth, Real lead) {
  return distance <= fma(lead, Real(3), depth + depth);
}

/// A crossing that the walk set aside: a contact, or a close second to a nearer crossing.
struct Doubt {
  float distance;
  /// Where a contact would stop the ray. A close second has done so already, and has kNoContact.
  float stop;
  Side side;
};

inline constexpr float kNoContact = -1;

/// A ray with more doubts than this is traced again.
inline constexpr std::uint32_t kMaxDoubts = 8;

template <class Real>
using Doubts = Array<Array<Doubt, kMaxDoubts>, kLanes<Real>>;

/// The nearest crossing that is no contact.
template <class Real>
struct Nearest {
  Real distance = kInfinity;
  Word<Real> side = kNoSide;
  /// Where the ray stops, unless a contact stops it sooner.
  Real limit = FLT_MAX;
  Word<Real> doubts = 0U;

  [[nodiscard]] RF_INLINE Nearest<float> of_ray(int i) const {
    return {lane(distance, i), lane(side, i), lane(limit, i), lane(doubts, i)};
  }
};

/// Takes note of one more crossing, which may be a `contact`.
template <class Real>
RF_INLINE void weigh(const Crossing<Real>& next, Mask<Real> contact, Nearest<Real>& nearest,
                     Doubts<Real>& doubts) {
  const Mask<Real> fresh = next.found && next.side != nearest.side;
  const Mask<Real> wins = fresh && !contact && next.distance < nearest.distance;
  const Real stop = next.distance + next.depth;
  const Real lost_distance = select(wins, nearest.distance, next.distance);
  const Word<Real> lost_side = select(wins, nearest.side, next.side);
  nearest.distance = select(wins, next.distance, nearest.distance);
  nearest.side = select(wins, next.side, nearest.side);
  nearest.limit = select(fresh && !contact, min(stop, nearest.limit), nearest.limit);

  const Mask<Real> doubtful = fresh && lost_distance <= nearest.limit;
  if (!any(doubtful)) [[likely]] {
    return;
  }
  const Real contact_stop = select(contact, stop, Real(kNoContact));
  for_each_lane(doubtful, [&](int i) {
    doubts[i][lane(nearest.doubts, i) % kMaxDoubts] = {lane(lost_distance, i),
                                                       lane(contact_stop, i), lane(lost_side, i)};
  });
  nearest.doubts = select(doubtful, nearest.doubts + 1U, nearest.doubts);
}

/// The best, by the coplanar rule, of the sides of slots that it is shown.
struct Tie {
  Side winner = kNoSide;

  RF_INLINE void add(const Faces& faces, Side slot_side) {
    const Side side = face_side(faces, slot_side);
    if (winner == kNoSide || meets_first(faces, side, winner)) winner = side;
  }
};

/// Finds the first hit without setting anything aside: one walk to learn where the ray stops, and
/// one to settle the tie there.
template <Method How, Rarities Care = Rarities::minded>
RF_INLINE Side first_hit_in_two_walks(const SceneView& scene, const Ray<float>& ray,
                                      StackMemory<float>& memory) {
  float limit = FLT_MAX;
  Tie tie;
  const auto meet = [&](const Crossing<float>& next) {
    if (is_contact(next.distance, next.depth, ray.lead) &&
        !contact_blocks<Care>(scene.faces, ray.source, next.side, next.distance / ray.lead - 1)) {
      return;
    }
    limit = min(next.distance + next.depth, limit);
    tie.add(scene.faces, blocking_layer<Care>(scene.faces, ray.source, next.side));
  };
  for (int walk = 0; walk < 2; ++walk) {
    tie = {};
    for_each_crossing<How, Alone>(scene, ray, limit, from_root(scene.tree.root, memory), meet);
  }
  return tie.winner;
}

/// The first hit of a ray that has doubts.
template <Rarities Care>
RF_COLD Side settle(const Faces& faces, Side source, float lead, Nearest<float> nearest,
                    Array<Doubt, kMaxDoubts>& doubts) {
  for (std::uint32_t i = 0; i < nearest.doubts; ++i) {
    Doubt& doubt = doubts[i];
    if (doubt.stop == kNoContact) continue;
    if (contact_blocks<Care>(faces, source, doubt.side, doubt.distance / lead - 1)) {
      nearest.limit = min(doubt.stop, nearest.limit);
      doubt.side = blocking_layer<Care>(faces, source, doubt.side);
    } else {
      doubt.distance = kInfinity;
    }
  }
  Tie tie;
  if (nearest.distance <= nearest.limit) tie.add(faces, nearest.side);
  for (std::uint32_t i = 0; i < nearest.doubts; ++i) {
    if (doubts[i].distance <= nearest.limit) tie.add(faces, doubts[i].side);
  }
  return tie.winner;
}

/// In place of a side: the ray is astray or had too many doubts, and needs
/// `first_hit_in_two_walks`.
inline constexpr Side kUnsettled = kNoSide - 1;

/// The side of the face on which a ray ends, kNoSide or kUnsettled.
template <Rarities Care>
RF_INLINE Side conclude(const Faces& faces, Side source, float lead, const Nearest<float>& nearest,
                        Array<Doubt, kMaxDoubts>& doubts) {
  if (nearest.doubts == 0)
    return nearest.side == kNoSide ? kNoSide : face_side(faces, nearest.side);
  return nearest.doubts <= kMaxDoubts ? settle<Care>(faces, source, lead, nearest, doubts)
                                      : kUnsettled;
}

/// For each ray that leaves a face, the side of the face on which it ends, kNoSide or kUnsettled.
template <Method How, class Group, Rarities Care = Rarities::minded, class Real, class Start>
RF_INLINE Array<Side, kLanes<Real>> first_hits(const SceneView& scene, const Ray<Real>& ray,
                                               Start start) {
  Doubts<Real> doubts;
  Nearest<Real> all;
  all.doubts = select(ray.astray, Word<Real>(kMaxDoubts + 1), all.doubts);
  for_each_crossing<How, Group>(scene, ray, all.limit, start, [&](const Crossing<Real>& next) {
    weigh(next, is_contact(next.distance, next.depth, ray.lead), all, doubts);
  });
  Array<Side, kLanes<Real>> hits;
  for (int i = 0; i < kLanes<Real>; ++i) {
    hits[i] = conclude<Care>(scene.faces, lane(ray.source, i), lane(ray.lead, i), all.of_ray(i),
                             doubts[i]);
  }
  return hits;
}

}  // namespace rayface
