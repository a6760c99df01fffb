// Finds all that the rays of a source pass through, in bounded memory.
#pragma once

#include "backend/backend.hpp"
#include "backend/transfer.hpp"
#include "kernels/cast/jobs.hpp"
#include "scene/prepared.hpp"

namespace rayface {

/// The most rays in a part. On a card, a part lasts as long as its ray with the most crossings, so
/// parts are large if there is memory to spare.
template <TracingBackend B>
std::uint64_t most_crossing_rays(const B& backend, std::uint64_t rays) {
  constexpr std::uint64_t kUsual = B::kOnHost ? 1U << 16 : 1U << 20;
  constexpr std::uint64_t kAmpleBytes = 16'000'000'000;
  return !B::kOnHost && rays > kUsual && backend.memory_left() > kAmpleBytes ? 8 * kUsual : kUsual;
}

/// Calls `use(part of the source, CrossingLists)` for consecutive parts of its `rays` rays.
template <TracingBackend B, RaySource Source, class Use>
void for_each_crossing_list(B& backend, const PreparedScene& scene, const Source& source,
                            std::uint64_t rays, const ShareDone& progress, Use use) {
  const std::uint64_t most_rays = most_crossing_rays(backend, rays);
  const std::uint64_t most_overflow = 4 * most_rays * CrossingLists::kInline;
  std::uint64_t capacity = std::min(rays, most_rays);
  const auto lists = backend.template allocate<CrossingLists::List>(capacity);
  const auto inline_buffers =
      backend.template allocate<StoredCrossing>(capacity * CrossingLists::kInline);
  for (std::uint64_t done = 0; done < rays;) {
    const std::uint64_t size = std::min(capacity, rays - done);
    const auto report = [&](double /*share*/) {
      progress(static_cast<double>(done) / static_cast<double>(rays));
    };
    const auto overflow_size = zeros<std::uint64_t>(backend, 1);
    AllHitsJob<Source> job{
        source.after(done),
        {size, lists.data(), inline_buffers.data(), overflow_size.data(), nullptr}};
    backend.run_job(scene.view(), scene.method, size, job, report);

    const std::uint64_t wanted = read_back(backend, overflow_size.data());
    if (wanted > most_overflow && size > 1) {
      capacity = std::max<std::uint64_t>(size * most_overflow / wanted / 2, 1);
      continue;
    }
    const auto overflow = backend.template allocate<StoredCrossing>(wanted);
    job.into.overflow = overflow.data();
    if (wanted > 0) backend.run_job(scene.view(), scene.method, size, job, report);
    use(job.rays, job.into);
    done += size;
  }
  progress(1);
}

/// A step that adds each of a ray's crossings to the face that receives it.
struct TallyReceivers {
  Faces faces;
  CrossingLists crossings;
  CountTally tally;

  RF_INLINE void operator()(std::size_t i) const {
    for (std::uint32_t k = 0; k < crossings.lists[i].size; ++k) {
      tally.add_received(faces.face_side(crossings.of(i)[k].side), 1);
    }
  }
};

/// Adds each crossing to the face that sent the ray.
template <TracingBackend B>
void tally_senders(B& backend, const EmittedRays& rays, const CrossingLists& crossings,
                   const CountTally& tally, std::uint64_t* hit_front) {
  backend.for_each("tally senders", crossings.rays, [=] RF_SHARED(std::size_t i) {
    const Emitter emitter = rays.emitter(i);
    if (emitter == Emitter::none) return;
    const std::uint64_t size = crossings.lists[i].size;
    std::uint64_t backs = 0;
    for (std::uint32_t k = 0; k < size; ++k) backs += is_back(crossings.of(i)[k].side) ? 1 : 0;
    tally.add_sent(emitter, backs, size == 0 ? 1 : 0);
    atomic_add(hit_front[row_of(emitter, tally.two_sided)], size - backs);
  });
}

/// As a back end's `shoot`, but through all faces. It also adds to the counters of hits on fronts,
/// since those are no longer what is left of a row's rays.
template <TracingBackend B>
void shoot_through(B& backend, const PreparedScene& scene, const RayBatch& batch,
                   const CountTally& tally, std::uint64_t* hit_front, const ShareDone& progress) {
  for_each_crossing_list(backend, scene, EmittedRays{batch, 0}, batch.rows * batch.rays, progress,
                         [&](const EmittedRays& rays, const CrossingLists& crossings) {
                           backend.for_each("tally receivers", crossings.rays,
                                            TallyReceivers{batch.scene.faces, crossings, tally});
                           tally_senders(backend, rays, crossings, tally, hit_front);
                         });
}

}  // namespace rayface
