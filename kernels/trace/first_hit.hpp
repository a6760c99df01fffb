// Where a ray ends. Each crossing is a hair deep, and the ray stops where it first gets through
// one. The crossings up to there are a tie, which `meets_first` settles. Neither step depends on
// the order in which crossings are found, so any tree and brute force give the same answer.
//
// Most rays have one clear crossing. The walk keeps only that, and sets ties and contacts aside.
#pragma once

#include "kernels/trace/contact.hpp"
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

/// One ray's doubts. If `count` passes the capacity, the ray is traced again.
struct Doubts {
  static constexpr int kCapacity = 8;
  Array<Doubt, kCapacity> items;
  int count;

  RF_INLINE void add(const Doubt& doubt) { items[count++ % unsigned{kCapacity}] = doubt; }
};

/// The memory of a walk.
template <class Real>
struct Scratch {
  StackMemory<Real> stack;
  Array<Doubts, kLanes<Real>> doubts;
};

/// The nearest crossing that is no contact.
template <class Real>
struct Nearest {
  Real distance = kInfinity;
  Word<Real> side = kNoSide;
  /// Where the ray stops, unless a contact stops it sooner.
  Real limit = FLT_MAX;
};

template <Method How, class Group, class Real, class Start>
RF_INLINE Nearest<Real> find_nearest(const SceneView& scene, const Ray<Real>& ray,
                                     Scratch<Real>& scratch, Start start) {
  for (int i = 0; i < kLanes<Real>; ++i) scratch.doubts[i].count = 0;
  Nearest<Real> nearest;
  const Real lead = ray.lead;
  const auto weigh = [&](const Crossing<Real>& next) {
    const Mask<Real> contact = is_contact(next.distance, next.depth, lead);
    const Mask<Real> fresh = next.found && next.side != nearest.side;
    const Mask<Real> wins = fresh && !contact && next.distance < nearest.distance;
    const Real lost_distance = select(wins, nearest.distance, next.distance);
    const Word<Real> lost_side = select(wins, nearest.side, next.side);
    const Real stop = next.distance + next.depth;
    nearest = {select(wins, next.distance, nearest.distance), select(wins, next.side, nearest.side),
               select(fresh && !contact, min(stop, nearest.limit), nearest.limit)};
    for_each_lane(fresh && lost_distance <= nearest.limit, [&](int i) {
      const Real contact_stop = select(contact, stop, Real(kNoContact));
      scratch.doubts[i].add({lane(lost_distance, i), lane(contact_stop, i), lane(lost_side, i)});
    });
  };
  for_each_crossing<How, Group>(scene, ray, nearest.limit, scratch.stack, start, weigh);
  return nearest;
}

RF_COLD bool contact_blocks(const Faces& faces, const Ray<float>& ray, Side met, float distance) {
  const Contact contact = classify_contact(faces, ray.source, met / 2);
  const bool above_source = distance > (1 - kRoundingHairs) * ray.lead;
  return contact == Contact::covers || (contact == Contact::rises && above_source);
}

/// The best, by the coplanar rule, of the sides of slots that it is shown.
struct Tie {
  Side winner = kNoSide;

  RF_INLINE void add(const Faces& faces, Side slot_side) {
    const Side side = face_side(faces, slot_side);
    if (winner == kNoSide || meets_first(faces, side, winner)) winner = side;
  }
};

/// Traces a ray with too many doubts: once to find where it stops, and once to settle the tie.
template <Method How>
RF_COLD Side trace_again(const SceneView& scene, const Ray<float>& ray, float limit,
                         StackMemory<float>& memory) {
  const auto from_root = [&](const BoxRay<float>& box_ray, Stack<float>& stack) {
    stack.offer(scene.tree.root, box_ray);
  };
  Tie tie;
  const auto weigh = [&](const Crossing<float>& next) {
    if (is_contact(next.distance, next.depth, ray.lead) &&
        !contact_blocks(scene.faces, ray, next.side, next.distance)) {
      return;
    }
    limit = min(next.distance + next.depth, limit);
    tie.add(scene.faces, next.side);
  };
  for (int pass = 0; pass < 2; ++pass) {
    tie = {};
    for_each_crossing<How, Alone>(scene, ray, limit, memory, from_root, weigh);
  }
  return tie.winner;
}

/// The side of the face on which a ray ends, or kNoSide.
template <Method How>
RF_INLINE Side settle(const SceneView& scene, const Ray<float>& ray, Nearest<float> nearest,
                      Doubts& doubts, StackMemory<float>& memory) {
  if (doubts.count > Doubts::kCapacity) return trace_again<How>(scene, ray, nearest.limit, memory);
  for (int i = 0; i < doubts.count; ++i) {
    Doubt& doubt = doubts.items[i];
    if (doubt.stop == kNoContact) continue;
    if (contact_blocks(scene.faces, ray, doubt.side, doubt.distance)) {
      nearest.limit = min(doubt.stop, nearest.limit);
    } else {
      doubt.distance = kInfinity;
    }
  }
  Tie tie;
  if (nearest.distance <= nearest.limit) tie.add(scene.faces, nearest.side);
  for (int i = 0; i < doubts.count; ++i) {
    if (doubts.items[i].distance <= nearest.limit) tie.add(scene.faces, doubts.items[i].side);
  }
  return tie.winner;
}

/// Traces a ray or a packet, and calls `finish(lane index, side of a face or kNoSide)` for each
/// ray. `spare` may be the scratch's own stack.
template <Method How, class Group, class Real, class Start, class Finish>
RF_INLINE void first_hit(const SceneView& scene, const Ray<Real>& ray, Scratch<Real>& scratch,
                         StackMemory<float>& spare, Start start, Finish finish) {
  const Nearest<Real> nearest = find_nearest<How, Group>(scene, ray, scratch, start);
  for (int i = 0; i < kLanes<Real>; ++i) {
    const Side side = lane(nearest.side, i);
    if (scratch.doubts[i].count == 0) {
      finish(i, side == kNoSide ? kNoSide : face_side(scene.faces, side));
    } else {
      finish(i, settle<How>(scene, single_ray(ray, i),
                            {lane(nearest.distance, i), side, lane(nearest.limit, i)},
                            scratch.doubts[i], spare));
    }
  }
}

}  // namespace rayface
