// A *job* is a ray source, `rays`, and what to do with each ray's crossings. It offers:
//
//   begin(i, shot)                             the State of ray i, whose `limit` bounds the search
//   meet(faces, shot, state, notes, crossing)  for each crossing, in any order and perhaps twice
//   end(scene, i, shot, state, notes)
//
// Notes are kept apart from the state, so that the GPU can hold that in registers.
#pragma once

#include "kernels/cast/given_rays.hpp"
#include "kernels/cast/passages.hpp"

namespace rayface {

/// A tie that also knows where the ray meets its winner.
struct End : Tie {
  float distance = kInfinity;

  RF_INLINE void contest(const Faces& faces, Side slot_side, float at) {
    const Side before = winner;
    add(faces, slot_side);
    if (winner != face_side(faces, slot_side)) return;
    distance = winner == before ? min(at, distance) : at;
  }
};

/// Finds the end of a ray that had too many doubts, by a second walk to where it is known to stop.
RF_COLD End settle_deep_tie(const SceneView& scene, const GivenRays& rays, std::uint64_t i,
                            float limit) {
  End end;
  const auto contest = [&](const Crossing<float>& next) {
    end.contest(scene.faces, next.side, next.distance);
  };
  const Shot shot = rays.aim(scene.faces, i);
  RootStackMemory<float> memory;
  if (scene.tree.root.link != kNoLink) {
    for_each_met<Method::bvh, Alone>(scene, rays, shot, limit, memory, contest);
  } else {
    for_each_met<Method::brute, Alone>(scene, rays, shot, limit, memory, contest);
  }
  return end;
}

/// Fills the columns that are not null.
struct FirstHitJob {
  GivenRays rays;
  std::int32_t* face;
  float* distance;
  std::uint8_t* back;

  using State = Nearest<float>;
  using Notes = Doubts<float>;

  static RF_INLINE State begin(std::uint64_t /*i*/, const Shot& shot) {
    return {.limit = shot.limit};
  }

  static RF_INLINE void meet(const Faces& /*faces*/, const Shot& /*shot*/, State& nearest,
                             Notes& doubts, const Crossing<float>& next) {
    weigh(next, false, nearest, doubts);
  }

  RF_INLINE void end(const SceneView& scene, std::uint64_t i, const Shot& shot,
                     const State& nearest, const Notes& doubts) const {
    End end;
    if (nearest.doubts > kMaxDoubts) [[unlikely]] {
      end = settle_deep_tie(scene, rays, i, nearest.limit);
    } else if (nearest.side != kNoSide) {
      end = {{face_side(scene.faces, nearest.side)}, nearest.distance};
      for (std::uint32_t k = 0; k < nearest.doubts; ++k) {
        const Doubt& doubt = doubts[0][k];
        if (doubt.distance <= nearest.limit) end.contest(scene.faces, doubt.side, doubt.distance);
      }
    }
    if (face != nullptr) face[i] = static_cast<std::int32_t>(end.winner) >> 1;
    if (distance != nullptr) distance[i] = rays.distance(shot, end.distance);
    if (back != nullptr) back[i] = end.winner != kNoSide && is_back(end.winner) ? 1 : 0;
  }
};

struct NoNotes {};

struct AnyHitJob {
  GivenRays rays;
  std::uint8_t* blocked;

  struct State {
    float limit;
    bool met;
  };
  using Notes = NoNotes;

  static RF_INLINE State begin(std::uint64_t /*i*/, const Shot& shot) {
    return {shot.limit, false};
  }

  static RF_INLINE void meet(const Faces& /*faces*/, const Shot& /*shot*/, State& state,
                             Notes& /*notes*/, const Crossing<float>& /*crossing*/) {
    state = {Shot::kNowhere, true};
  }

  RF_INLINE void end(const SceneView& /*scene*/, std::uint64_t i, const Shot& /*shot*/,
                     const State& state, const Notes& /*notes*/) const {
    blocked[i] = state.met ? 1 : 0;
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

  struct State {
    float limit;
    /// Null if the first pass has done the ray.
    Passage* passages;
    std::uint32_t room, found;
  };
  using Notes = NoNotes;

  [[nodiscard]] RF_INLINE State begin(std::uint64_t i, const Shot& shot) const {
    if (into.spare == nullptr) {
      into.lists[i] = {i * PassageLists::kShelf, PassageLists::kShelf};
    } else if (into.is_shelved(i)) {
      return {Shot::kNowhere, nullptr, 0, 0};
    }
    return {shot.limit, into.of(i), into.lists[i].size, 0};
  }

  RF_INLINE void meet(const Faces& faces, const Shot& shot, State& state, Notes& /*notes*/,
                      const Crossing<float>& met) const {
    for_each_layer(faces, met, [&](const Crossing<float>& next) {
      if (next.side != met.side && !rays.meets(faces, shot, next)) return;
      if (state.found < state.room) {
        state.passages[state.found] = {next.distance, next.distance + next.depth, next.side};
      }
      ++state.found;
    });
  }

  RF_INLINE void end(const SceneView& scene, std::uint64_t i, const Shot& shot, const State& state,
                     const Notes& /*notes*/) const {
    if (state.passages == nullptr) return;
    if (state.found <= state.room) {
      into.lists[i].size = count_each_once(scene.faces, shot.ray, state.passages, state.found);
    } else {
      const std::uint64_t place =
          AtomicRef<std::uint64_t>(*into.spare_size).fetch_add(state.found, kRelaxed);
      into.lists[i] = {into.rays * PassageLists::kShelf + place, state.found};
    }
  }
};

/// Does a job for one ray.
template <Method How, class Group, class Job>
RF_INLINE void cast_ray(const SceneView& scene, const Job& job, std::uint64_t i) {
  const Shot shot = job.rays.aim(scene.faces, i);
  typename Job::State state = job.begin(i, shot);
  typename Job::Notes notes;
  RootStackMemory<float> memory;
  for_each_met<How, Group>(
      scene, job.rays, shot, state.limit, memory,
      [&](const Crossing<float>& next) { job.meet(scene.faces, shot, state, notes, next); });
  job.end(scene, i, shot, state, notes);
}

}  // namespace rayface
