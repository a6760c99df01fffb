// The queries with the caller's rays, for either back end.
#pragma once

#include <vector>

#include "backend/backend.hpp"
#include "query/cast/batches.hpp"
#include "query/cast/crossing_lists.hpp"

namespace rayface {

/// A query whose rays and options have been checked.
struct Casting {
  const PreparedScene& scene;
  const Rays& rays;
  const CastOptions& options;
};

/// Rays and results that need no copy go in one batch.
template <TracingBackend B>
std::size_t direct_capacity(const Casting& casting) {
  return is_at_hand<B>(casting.options.memory) ? casting.rays.size() : kBatchRays<B>;
}

/// The columns of `Hits` while they are being filled.
struct HitBuffers {
  Buffer<std::int32_t> face;
  Buffer<float> distance;
  Buffer<std::uint8_t> back;

  template <TracingBackend B>
  static HitBuffers for_result(B& backend, std::size_t rows, Memory memory) {
    return {allocate_result<std::int32_t>(backend, rows, memory),
            allocate_result<float>(backend, rows, memory),
            allocate_result<std::uint8_t>(backend, rows, memory)};
  }

  template <TracingBackend B>
  static HitBuffers for_scratch(B& backend, std::size_t rows) {
    return {backend.template allocate<std::int32_t>(rows), backend.template allocate<float>(rows),
            backend.template allocate<std::uint8_t>(rows)};
  }

  [[nodiscard]] HitColumns columns() const { return {face.data(), distance.data(), back.data()}; }

  Hits finish(const LaunchStats& stats) && {
    return {adopt(std::move(face)), adopt(std::move(distance)), adopt(std::move(back)), stats};
  }
};

template <class B>
LaunchStats cast_first_into(B& backend, const Casting& casting, const HitColumns& into) {
  const Memory memory = casting.options.memory;
  const auto trace = [&](const Batch& batch) {
    const Outlet face(backend, into.face, batch.first, batch.size, memory);
    const Outlet distance(backend, into.distance, batch.first, batch.size, memory);
    const Outlet back(backend, into.back, batch.first, batch.size, memory);
    backend.run_job(casting.scene.view(), casting.scene.method, batch.size,
                    GivenHitsJob{batch.rays, {face.data(), distance.data(), back.data()}},
                    batch.progress);
    face.deliver();
    distance.deliver();
    back.deliver();
  };
  if constexpr (!B::kOnHost) {
    if (memory == Memory::device) require_on_card(backend, {into.face, into.distance, into.back});
  }
  for_each_batch(backend, casting.scene.frame, casting.rays, casting.options,
                 direct_capacity<B>(casting), trace);
  return backend.launch_stats();
}

template <class B>
Hits cast_first(B& backend, const Casting& casting) {
  auto hits = HitBuffers::for_result(backend, casting.rays.size(), casting.options.memory);
  const LaunchStats stats = cast_first_into(backend, casting, hits.columns());
  return std::move(hits).finish(stats);
}

template <class B>
Occlusion cast_any(B& backend, const Casting& casting) {
  const Memory memory = casting.options.memory;
  auto occluded = allocate_result<std::uint8_t>(backend, casting.rays.size(), memory);
  const auto trace = [&](const Batch& batch) {
    const Outlet outlet(backend, occluded.data(), batch.first, batch.size, memory);
    backend.run_job(casting.scene.view(), casting.scene.method, batch.size,
                    AnyHitJob{batch.rays, outlet.data()}, batch.progress);
    outlet.deliver();
  };
  for_each_batch(backend, casting.scene.frame, casting.rays, casting.options,
                 direct_capacity<B>(casting), trace);
  return {adopt(std::move(occluded)), backend.launch_stats()};
}

/// Calls `use(part of the rays, CrossingLists)` for consecutive parts.
template <TracingBackend B, class Use>
void for_each_crossing_list(B& backend, const Casting& casting, Use use) {
  for_each_batch(backend, casting.scene.frame, casting.rays, casting.options,
                 direct_capacity<B>(casting), [&](const Batch& batch) {
                   for_each_crossing_list(backend, casting.scene, batch.rays, batch.size,
                                          batch.progress, use);
                 });
}

/// Packs crossings as rows, and sets where each ray's rows start, given the rows `before` these.
template <TracingBackend B>
HitBuffers pack_crossings(B& backend, const Faces& faces, const GivenRays& rays,
                          const CrossingLists& crossings, std::uint64_t before,
                          std::uint64_t* starts) {
  const auto offsets = backend.template allocate<std::uint32_t>(crossings.rays + 1);
  std::uint32_t* const offset = offsets.data();
  backend.for_each("count crossings", crossings.rays,
                   [=] RF_SHARED(std::size_t i) { offset[i] = crossings.lists[i].size; });
  auto rows = HitBuffers::for_scratch(backend, sizes_to_starts(backend, offset, crossings.rays));
  const HitColumns into = rows.columns();
  backend.for_each("pack crossings", crossings.rays, [=] RF_SHARED(std::size_t i) {
    starts[i] = before + offset[i];
    const RayQuery query = rays.aim(i);
    const StoredCrossing* next = crossings.of(i);
    for (std::uint32_t row = offset[i]; row < offset[i + 1]; ++row, ++next) {
      into.face[row] = static_cast<std::int32_t>(faces.face_of(index_of(next->side)));
      into.distance[row] = rays.distance(query, next->distance);
      into.back[row] = is_back(next->side) ? 1 : 0;
    }
  });
  return rows;
}

template <class B>
Crossings cast_through(B& backend, const Casting& casting) {
  const Memory memory = casting.options.memory;
  auto starts = allocate_result<std::uint64_t>(backend, casting.rays.size() + 1, memory);
  std::vector<HitBuffers> parts;
  std::uint64_t rays_done = 0;
  std::uint64_t rows = 0;
  for_each_crossing_list(
      backend, casting, [&](const GivenRays& rays, const CrossingLists& crossings) {
        const Outlet outlet(backend, starts.data(), rays_done, crossings.rays, memory);
        parts.push_back(pack_crossings(backend, casting.scene.faces.view(), rays, crossings, rows,
                                       outlet.data()));
        outlet.deliver();
        rays_done += crossings.rays;
        rows += parts.back().face.size();
      });
  backend.copy(&rows, 1, starts.data() + rays_done);

  auto hits = HitBuffers::for_result(backend, rows, memory);
  std::uint64_t row = 0;
  for (HitBuffers& kept : parts) {
    const HitBuffers part = std::move(kept);
    backend.copy(part.face.data(), part.face.size(), hits.face.data() + row);
    backend.copy(part.distance.data(), part.face.size(), hits.distance.data() + row);
    backend.copy(part.back.data(), part.face.size(), hits.back.data() + row);
    row += part.face.size();
  }
  return {adopt(std::move(starts)), std::move(hits).finish(backend.launch_stats())};
}

template <TracingBackend B>
void tally_hits(B& backend, const HitColumns& hits, std::size_t rows, const CountTally& tally) {
  backend.for_each("tally hits", rows, [=] RF_SHARED(std::size_t i) {
    if (hits.face[i] != kEscaped)
      tally.add_received(side_of<Side>(hits.face[i], hits.back[i] != 0), 1);
  });
}

template <class B>
RayCounts count_cast(B& backend, const Casting& casting, HitMode mode) {
  const std::size_t faces = casting.scene.areas.size();
  const auto counters = zeros<std::uint64_t>(backend, 2 * faces);
  CountTally tally{};
  tally.received_front = counters.data();
  tally.received_back = counters.data() + faces;
  if (mode == HitMode::all) {
    for_each_crossing_list(backend, casting, [&](const GivenRays&, const CrossingLists& crossings) {
      backend.for_each("tally receivers", crossings.rays,
                       TallyReceivers{casting.scene.faces.view(), crossings, tally});
    });
  } else {
    const auto trace = [&](const Batch& batch) {
      const auto hits = HitBuffers::for_scratch(backend, batch.size);
      backend.run_job(casting.scene.view(), casting.scene.method, batch.size,
                      GivenHitsJob{batch.rays, {hits.face.data(), nullptr, hits.back.data()}},
                      batch.progress);
      tally_hits(backend, hits.columns(), batch.size, tally);
    };
    for_each_batch(backend, casting.scene.frame, casting.rays, casting.options, kBatchRays<B>,
                   trace);
  }
  const auto column = [&](const std::uint64_t* counts) {
    auto result = allocate_result<std::uint64_t>(backend, faces, casting.options.memory);
    backend.copy(counts, faces, result.data());
    return adopt(std::move(result));
  };
  return {column(tally.received_front), column(tally.received_back), backend.launch_stats()};
}

extern template LaunchStats cast_first_into(CudaBackend&, const Casting&, const HitColumns&);
extern template Hits cast_first(CudaBackend&, const Casting&);
extern template Occlusion cast_any(CudaBackend&, const Casting&);
extern template Crossings cast_through(CudaBackend&, const Casting&);
extern template RayCounts count_cast(CudaBackend&, const Casting&, HitMode);

}  // namespace rayface
