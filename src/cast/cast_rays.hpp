// The queries with the caller's rays, for either back end.
#pragma once

#include <vector>

#include "cast/batches.hpp"
#include "cast/passage_tally.hpp"
#include "query/shooters.hpp"

namespace rayface {

/// A query whose rays and options have been checked.
struct Casting {
  const PreparedScene& scene;
  const Rays& rays;
  const CastOptions& options;
};

/// Rays and results that need no copy go in one batch.
template <class Shooter>
std::size_t direct_capacity(const Casting& casting) {
  return is_at_hand<Shooter>(casting.options.memory) ? casting.rays.size() : kBatchRays<Shooter>;
}

/// The columns of `Hits` while they are being filled.
struct HitBuffers {
  Buffer<std::int32_t> face;
  Buffer<float> distance;
  Buffer<std::uint8_t> back;

  template <class Shooter>
  static HitBuffers for_result(Shooter& shooter, std::size_t rows, Memory memory) {
    return {allocate_result<std::int32_t>(shooter, rows, memory),
            allocate_result<float>(shooter, rows, memory),
            allocate_result<std::uint8_t>(shooter, rows, memory)};
  }

  template <class Shooter>
  static HitBuffers for_scratch(Shooter& shooter, std::size_t rows) {
    return {shooter.template allocate<std::int32_t>(rows), shooter.template allocate<float>(rows),
            shooter.template allocate<std::uint8_t>(rows)};
  }

  [[nodiscard]] HitColumns columns() const { return {face.data(), distance.data(), back.data()}; }

  Hits finish(const LaunchStats& stats) && {
    return {adopt(std::move(face)), adopt(std::move(distance)), adopt(std::move(back)), stats};
  }
};

template <class Shooter>
LaunchStats cast_first_into(Shooter& shooter, const Casting& casting, const HitColumns& into) {
  const Memory memory = casting.options.memory;
  const auto trace = [&](const Batch& batch) {
    const Outlet face(shooter, into.face, batch.first, batch.size, memory);
    const Outlet distance(shooter, into.distance, batch.first, batch.size, memory);
    const Outlet back(shooter, into.back, batch.first, batch.size, memory);
    shooter.run_job(casting.scene.view(), casting.scene.method, batch.size,
                    FirstHitJob{batch.rays, face.data(), distance.data(), back.data()},
                    batch.progress);
    face.deliver();
    distance.deliver();
    back.deliver();
  };
  if constexpr (!Shooter::kOnHost) {
    if (memory == Memory::device) require_on_card(shooter, {into.face, into.distance, into.back});
  }
  for_each_batch(shooter, casting.scene.frame, casting.rays, casting.options,
                 direct_capacity<Shooter>(casting), trace);
  return shooter.launch_stats();
}

template <class Shooter>
Hits cast_first(Shooter& shooter, const Casting& casting) {
  auto hits = HitBuffers::for_result(shooter, casting.rays.size(), casting.options.memory);
  const LaunchStats stats = cast_first_into(shooter, casting, hits.columns());
  return std::move(hits).finish(stats);
}

template <class Shooter>
Occlusion cast_any(Shooter& shooter, const Casting& casting) {
  const Memory memory = casting.options.memory;
  auto occluded = allocate_result<std::uint8_t>(shooter, casting.rays.size(), memory);
  const auto trace = [&](const Batch& batch) {
    const Outlet outlet(shooter, occluded.data(), batch.first, batch.size, memory);
    shooter.run_job(casting.scene.view(), casting.scene.method, batch.size,
                    AnyHitJob{batch.rays, outlet.data()}, batch.progress);
    outlet.deliver();
  };
  for_each_batch(shooter, casting.scene.frame, casting.rays, casting.options,
                 direct_capacity<Shooter>(casting), trace);
  return {adopt(std::move(occluded)), shooter.launch_stats()};
}

/// Calls `use(part of the rays, PassageLists)` for consecutive parts.
template <class Shooter, class Use>
void for_each_passage_list(Shooter& shooter, const Casting& casting, Use use) {
  for_each_batch(shooter, casting.scene.frame, casting.rays, casting.options,
                 direct_capacity<Shooter>(casting), [&](const Batch& batch) {
                   for_each_passage_list(shooter, casting.scene, batch.rays, batch.size,
                                         batch.progress, use);
                 });
}

/// Packs passages as rows, and sets where each ray's rows start, given the rows `before` these.
template <class Shooter>
HitBuffers pack_passages(Shooter& shooter, const Faces& faces, const GivenRays& rays,
                         const PassageLists& passages, std::uint64_t before,
                         std::uint64_t* starts) {
  const auto offsets = shooter.template allocate<std::uint32_t>(passages.rays + 1);
  std::uint32_t* const offset = offsets.data();
  shooter.for_each("count passages", passages.rays,
                   [=] RF_SHARED(std::size_t i) { offset[i] = passages.lists[i].size; });
  auto rows = HitBuffers::for_scratch(shooter, sizes_to_starts(shooter, offset, passages.rays));
  const HitColumns into = rows.columns();
  shooter.for_each("pack passages", passages.rays, [=] RF_SHARED(std::size_t i) {
    starts[i] = before + offset[i];
    const Shot shot = rays.aim(faces, i);
    const Passage* next = passages.of(i);
    for (std::uint32_t row = offset[i]; row < offset[i + 1]; ++row, ++next) {
      into.face[row] = static_cast<std::int32_t>(faces.face_of(next->side / 2));
      into.distance[row] = rays.distance(shot, next->distance);
      into.back[row] = next->side % 2;
    }
  });
  return rows;
}

template <class Shooter>
Crossings cast_through(Shooter& shooter, const Casting& casting) {
  const Memory memory = casting.options.memory;
  auto starts = allocate_result<std::uint64_t>(shooter, casting.rays.size() + 1, memory);
  std::vector<HitBuffers> parts;
  std::uint64_t rays_done = 0;
  std::uint64_t rows = 0;
  for_each_passage_list(shooter, casting, [&](const GivenRays& rays, const PassageLists& passages) {
    const Outlet outlet(shooter, starts.data(), rays_done, passages.rays, memory);
    parts.push_back(
        pack_passages(shooter, casting.scene.faces.view(), rays, passages, rows, outlet.data()));
    outlet.deliver();
    rays_done += passages.rays;
    rows += parts.back().face.size();
  });
  shooter.copy(&rows, 1, starts.data() + rays_done);

  auto hits = HitBuffers::for_result(shooter, rows, memory);
  std::uint64_t row = 0;
  for (HitBuffers& kept : parts) {
    const HitBuffers part = std::move(kept);
    shooter.copy(part.face.data(), part.face.size(), hits.face.data() + row);
    shooter.copy(part.distance.data(), part.face.size(), hits.distance.data() + row);
    shooter.copy(part.back.data(), part.face.size(), hits.back.data() + row);
    row += part.face.size();
  }
  return {adopt(std::move(starts)), std::move(hits).finish(shooter.launch_stats())};
}

template <class Shooter>
void tally_hits(Shooter& shooter, const HitColumns& hits, std::size_t rows,
                const CountTally& tally) {
  shooter.for_each("tally hits", rows, [=] RF_SHARED(std::size_t i) {
    if (hits.face[i] != kEscaped) tally.add_received(2 * hits.face[i] + hits.back[i], 1);
  });
}

template <class Shooter>
RayCounts count_cast(Shooter& shooter, const Casting& casting, HitMode mode) {
  const std::size_t faces = casting.scene.areas.size();
  const auto counters = zeros<std::uint64_t>(shooter, 2 * faces);
  CountTally tally{};
  tally.received_front = counters.data();
  tally.received_back = counters.data() + faces;
  if (mode == HitMode::all) {
    for_each_passage_list(shooter, casting, [&](const GivenRays&, const PassageLists& passages) {
      tally_passages(shooter, casting.scene.faces.view(), passages, tally);
    });
  } else {
    const auto trace = [&](const Batch& batch) {
      const auto hits = HitBuffers::for_scratch(shooter, batch.size);
      shooter.run_job(casting.scene.view(), casting.scene.method, batch.size,
                      FirstHitJob{batch.rays, hits.face.data(), nullptr, hits.back.data()},
                      batch.progress);
      tally_hits(shooter, hits.columns(), batch.size, tally);
    };
    for_each_batch(shooter, casting.scene.frame, casting.rays, casting.options, kBatchRays<Shooter>,
                   trace);
  }
  const auto column = [&](const std::uint64_t* counts) {
    auto result = allocate_result<std::uint64_t>(shooter, faces, casting.options.memory);
    shooter.copy(counts, faces, result.data());
    return adopt(std::move(result));
  };
  return {column(tally.received_front), column(tally.received_back), shooter.launch_stats()};
}

extern template LaunchStats cast_first_into(CudaShooter&, const Casting&, const HitColumns&);
extern template Hits cast_first(CudaShooter&, const Casting&);
extern template Occlusion cast_any(CudaShooter&, const Casting&);
extern template Crossings cast_through(CudaShooter&, const Casting&);
extern template RayCounts count_cast(CudaShooter&, const Casting&, HitMode);

}  // namespace rayface
