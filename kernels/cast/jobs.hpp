// Rays that are traced one by one from the root, because their neighbours may run anywhere.
#pragma once

#include <concepts>

#include "kernels/cast/given_rays.hpp"
#include "kernels/emit/ray_batch.hpp"
#include "kernels/trace/all_hits.hpp"
#include "kernels/trace/closest_hit.hpp"

namespace rayface {

/// Numbered rays: the caller's own, or those of a RayBatch.
template <class S>
concept RaySource = requires(const S source, std::uint64_t i) {
  { S::kLeaveFaces } -> std::convertible_to<bool>;
  { source.aim(i) } -> std::same_as<RayQuery>;
  // The source without its first i rays.
  { source.after(i) } -> std::same_as<S>;
};

/// A source of `rays`, and what to do with each ray's crossings. A ray's `Scratch` is kept apart
/// from its `State`, so that the GPU can hold that in registers.
template <class J>
concept Job = RaySource<decltype(J::rays)> &&
    requires(const J job, const SceneView scene, std::uint64_t i, const RayQuery query,
             typename J::State state, typename J::Scratch scratch, const Crossing<float> next) {
  { job.begin(i, query) } -> std::same_as<typename J::State>;
  { J::kNearMisses } -> std::convertible_to<NearMisses>;
  // It bounds the search, and may fall.
  { state.limit } -> std::convertible_to<float>;
  // For each crossing, in any order and perhaps twice.
  job.meet(scene.faces, query, state, scratch, next);
  job.end(scene, i, query, state, scratch);
};

/// Hands a job a crossing that a walk has found, if it counts.
template <Job J>
RF_INLINE void offer(const J& job, const Faces& faces, const RayQuery& query,
                     typename J::State& state, typename J::Scratch& scratch,
                     const Crossing<float>& next) {
  if (decltype(J::rays)::kLeaveFaces || is_within_range(query, next)) {
    job.meet(faces, query, state, scratch, next);
  }
}

/// Does a job for one ray.
template <Method How, class Group, Job J>
RF_INLINE void cast_ray(const SceneView& scene, const J& job, std::uint64_t i) {
  const RayQuery query = job.rays.aim(i);
  typename J::State state = job.begin(i, query);
  typename J::Scratch scratch;
  RootStackMemory<float> memory;
  for_each_crossing<How, Group, J::kNearMisses>(
      scene, query.ray, state.limit, from_root(scene.tree.root, memory),
      [&](const Crossing<float>& next) { offer(job, scene.faces, query, state, scratch, next); });
  job.end(scene, i, query, state, scratch);
}

/// Calls `store(rays, i, query, Hit)` for each ray.
template <RaySource Source, class Store>
struct ClosestHitJob {
  Source rays;
  Store store;

  static constexpr NearMisses kNearMisses = NearMisses::noted;
  using State = ClosestHit<float>;
  using Scratch = TieCandidates;

  static RF_INLINE State begin(std::uint64_t /*i*/, const RayQuery& query) {
    State search{query.limit};
    search.begin(query.ray);
    return search;
  }

  static RF_INLINE void meet(const Faces& faces, const RayQuery& query, State& search,
                             Scratch& candidates, const Crossing<float>& next) {
    search.add(faces, query.ray, next,
               Source::kLeaveFaces && is_contact(next.distance, next.depth, query.ray.offset),
               &candidates);
  }

  RF_INLINE void end(const SceneView& scene, std::uint64_t i, const RayQuery& query,
                     const State& search, Scratch& candidates) const {
    store(rays, i, query,
          search.finish(scene, 0, query.ray, candidates, [&] { return rays.aim(i); }));
  }
};

/// Fills the columns that are not null.
struct StoreColumns {
  std::int32_t* face;
  float* distance;
  std::uint8_t* back;

  RF_INLINE void operator()(const GivenRays& rays, std::uint64_t i, const RayQuery& query,
                            const Hit& hit) const {
    if (face != nullptr) face[i] = face_or_escaped(hit.side);
    if (distance != nullptr) distance[i] = rays.distance(query, hit.distance);
    if (back != nullptr) back[i] = ends_on_back(hit.side) ? 1 : 0;
  }
};

struct StoreSides {
  Side* sides;

  RF_INLINE void operator()(const EmittedRays& /*rays*/, std::uint64_t i, const RayQuery& /*query*/,
                            const Hit& hit) const {
    sides[i] = hit.side;
  }
};

using GivenHitsJob = ClosestHitJob<GivenRays, StoreColumns>;
using EmittedHitsJob = ClosestHitJob<EmittedRays, StoreSides>;

struct NoScratch {};

struct AnyHitJob {
  GivenRays rays;
  std::uint8_t* blocked;

  static constexpr NearMisses kNearMisses = NearMisses::noted;
  struct State {
    float limit;
    bool met;
    bool missed;
  };
  using Scratch = NoScratch;

  static RF_INLINE State begin(std::uint64_t /*i*/, const RayQuery& query) {
    return {query.limit, false, false};
  }

  static RF_INLINE void meet(const Faces& /*faces*/, const RayQuery& /*query*/, State& state,
                             Scratch& /*scratch*/, const Crossing<float>& next) {
    state =
        next.found ? State{RayQuery::kNowhere, true, false} : State{state.limit, state.met, true};
  }

  RF_INLINE void end(const SceneView& scene, std::uint64_t i, const RayQuery& /*query*/,
                     const State& state, const Scratch& /*scratch*/) const {
    blocked[i] = state.met || (state.missed && is_blocked(scene, rays.aim(i))) ? 1 : 0;
  }
};

/// The crossings of a batch of rays. Each ray has an inline buffer for a few. One that needs more
/// reserves them in an overflow store, and fills that in a second pass.
struct CrossingLists {
  static constexpr std::uint32_t kInline = 16;

  struct List {
    /// Past the last inline buffer, it counts on into the overflow store.
    std::uint64_t first;
    std::uint32_t size;
  };

  std::uint64_t rays;
  List* lists;
  StoredCrossing* inline_buffers;
  std::uint64_t* overflow_size;
  /// Null in the first pass.
  StoredCrossing* overflow;

  [[nodiscard]] RF_INLINE bool is_inline(std::uint64_t ray) const {
    return lists[ray].first < rays * kInline;
  }

  [[nodiscard]] RF_INLINE StoredCrossing* of(std::uint64_t ray) const {
    return is_inline(ray) ? inline_buffers + lists[ray].first
                          : overflow + (lists[ray].first - rays * kInline);
  }
};

template <RaySource Source>
struct AllHitsJob {
  Source rays;
  CrossingLists into;

  static constexpr NearMisses kNearMisses = NearMisses::ignored;
  struct State {
    float limit;
    /// Null if the first pass has done the ray.
    StoredCrossing* crossings;
    std::uint32_t capacity, found;
  };
  using Scratch = NoScratch;

  [[nodiscard]] RF_INLINE State begin(std::uint64_t i, const RayQuery& query) const {
    if (into.overflow == nullptr) {
      into.lists[i] = {i * CrossingLists::kInline, CrossingLists::kInline};
    } else if (into.is_inline(i)) {
      return {RayQuery::kNowhere, nullptr, 0, 0};
    }
    return {query.limit, into.of(i), into.lists[i].size, 0};
  }

  static RF_INLINE void meet(const Faces& faces, const RayQuery& query, State& state,
                             Scratch& /*scratch*/, const Crossing<float>& next) {
    const Ray<float>& ray = query.ray;
    const bool contact = Source::kLeaveFaces && is_contact(next.distance, next.depth, ray.offset);
    for_each_layer(faces, next.side_of_ray(), [&](TriangleSide side) {
      if (contact && !passes_through(faces, query, side)) return;
      if (state.found < state.capacity) {
        state.crossings[state.found] = {next.distance, next.distance + next.depth, side};
      }
      ++state.found;
    });
  }

  RF_INLINE void end(const SceneView& scene, std::uint64_t i, const RayQuery& query,
                     const State& state, const Scratch& /*scratch*/) const {
    if (state.crossings == nullptr) return;
    if (state.found <= state.capacity) {
      into.lists[i].size = count_each_once(scene.faces, query.ray, state.crossings, state.found);
    } else {
      const std::uint64_t place =
          AtomicRef<std::uint64_t>(*into.overflow_size).fetch_add(state.found, kRelaxed);
      into.lists[i] = {into.rays * CrossingLists::kInline + place, state.found};
    }
  }
};

}  // namespace rayface
