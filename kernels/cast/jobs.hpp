// What one thread does with one ray. A back end calls `job(walker, i)` for each ray of a batch.
#pragma once

#include "kernels/cast/given_rays.hpp"
#include "kernels/cast/passages.hpp"

namespace rayface {

/// The side of the face on which a ray ends, and where.
struct End {
  Side side = kNoSide;
  float distance = kInfinity;

  /// Keeps the better of two crossings in a tie.
  RF_INLINE void contest(const Faces& faces, Side slot_side, float at) {
    const Side rival = face_side(faces, slot_side);
    const bool wins =
        side == kNoSide || (rival == side ? at < distance : meets_first(faces, rival, side));
    if (wins) *this = {rival, at};
  }
};

/// Fills the columns that are not null.
struct FirstHitJob {
  GivenRays rays;
  std::int32_t* face;
  float* distance;
  std::uint8_t* back;

  template <class Walker>
  RF_INLINE void operator()(const Walker& walker, std::uint64_t i) const {
    const Faces& faces = walker.scene.faces;
    const Shot shot = rays.aim(faces, i);
    Doubts<float> doubts;
    Nearest<float> nearest{.limit = shot.limit};
    walker.for_each_met(rays, shot, nearest.limit,
                        [&](const Crossing<float>& next) { weigh(next, false, nearest, doubts); });

    End end;
    if (nearest.side != kNoSide) end = {face_side(faces, nearest.side), nearest.distance};
    if (nearest.doubts > kMaxDoubts) [[unlikely]] {
      walker.alone().for_each_met(
          rays, rays.aim(faces, i), nearest.limit,
          [&](const Crossing<float>& next) { end.contest(faces, next.side, next.distance); });
    } else {
      for (std::uint32_t k = 0; k < nearest.doubts; ++k) {
        const Doubt& doubt = doubts[0][k];
        if (doubt.distance <= nearest.limit) end.contest(faces, doubt.side, doubt.distance);
      }
    }
    if (face != nullptr) face[i] = static_cast<std::int32_t>(end.side) >> 1;
    if (distance != nullptr) distance[i] = rays.distance(shot, end.distance);
    if (back != nullptr) back[i] = end.side != kNoSide && is_back(end.side) ? 1 : 0;
  }
};

struct AnyHitJob {
  GivenRays rays;
  std::uint8_t* occluded;

  template <class Walker>
  RF_INLINE void operator()(const Walker& walker, std::uint64_t i) const {
    const Shot shot = rays.aim(walker.scene.faces, i);
    float limit = shot.limit;
    bool met = false;
    walker.for_each_met(rays, shot, limit, [&](const Crossing<float>& /*crossing*/) {
      met = true;
      limit = 0;
    });
    occluded[i] = met ? 1 : 0;
  }
};

/// The passages of a batch of rays. Each ray has a shelf for a few. One that needs more reserves
/// them in a spare store, and fills that in a second pass.
struct PassageLists {
  static constexpr std::uint32_t kShelf = 16;

  struct List {
    /// Past the last shelf, it counts on into the spare store.
    std::uint64_t first;
    std::uint32_t size;
  };

  std::uint64_t rays;
  List* lists;
  Passage* shelves;
  std::uint64_t* spare_size;
  /// Null in the first pass.
  Passage* spare;

  [[nodiscard]] RF_INLINE bool is_shelved(std::uint64_t ray) const {
    return lists[ray].first < rays * kShelf;
  }

  [[nodiscard]] RF_INLINE Passage* of(std::uint64_t ray) const {
    return is_shelved(ray) ? shelves + lists[ray].first
                           : spare + (lists[ray].first - rays * kShelf);
  }
};

template <class Source>
struct AllHitsJob {
  Source rays;
  PassageLists into;

  template <class Walker>
  RF_INLINE void operator()(const Walker& walker, std::uint64_t i) const {
    if (into.spare == nullptr) {
      into.lists[i] = {i * PassageLists::kShelf, PassageLists::kShelf};
    } else if (into.is_shelved(i)) {
      return;
    }
    Passage* const passages = into.of(i);
    const std::uint32_t room = into.lists[i].size;
    const Faces& faces = walker.scene.faces;
    const Shot shot = rays.aim(faces, i);
    std::uint32_t found = 0;
    walker.for_each_met(rays, shot, shot.limit, [&](const Crossing<float>& met) {
      for_each_layer(faces, met, [&](const Crossing<float>& next) {
        if (next.side != met.side && !rays.meets(faces, shot, next)) return;
        if (found < room) passages[found] = {next.distance, next.distance + next.depth, next.side};
        ++found;
      });
    });
    if (found <= room) {
      into.lists[i].size = count_each_once(faces, shot.ray, passages, found);
    } else {
      const std::uint64_t place =
          AtomicRef<std::uint64_t>(*into.spare_size).fetch_add(found, kRelaxed);
      into.lists[i] = {into.rays * PassageLists::kShelf + place, found};
    }
  }
};

}  // namespace rayface
