// Counts passages, for either back end.
#pragma once

#include "kernels/cast/emitted_rays.hpp"
#include "kernels/tally/count_tally.hpp"
#include "query/cast/passage_lists.hpp"

namespace rayface {

/// Adds each passage to the face that receives it.
template <class B>
void tally_passages(B& backend, const Faces& faces, const PassageLists& passages,
                    const CountTally& tally) {
  backend.for_each("tally passages", passages.rays, [=] RF_SHARED(std::size_t i) {
    for (std::uint32_t k = 0; k < passages.lists[i].size; ++k) {
      tally.add_received(face_side(faces, passages.of(i)[k].side), 1);
    }
  });
}

/// Adds each passage to the face that sent the ray.
template <class B>
void tally_senders(B& backend, const EmittedRays& rays, const PassageLists& passages,
                   const CountTally& tally, std::uint64_t* hit_front) {
  backend.for_each("tally senders", passages.rays, [=] RF_SHARED(std::size_t i) {
    const Side emitter = rays.emitter(i);
    if (emitter == kNoSide) return;
    const std::uint64_t size = passages.lists[i].size;
    std::uint64_t backs = 0;
    for (std::uint32_t k = 0; k < size; ++k) backs += passages.of(i)[k].side % 2;
    tally.add_sent(emitter, backs, size == 0 ? 1 : 0);
    atomic_add(hit_front[tally.row(emitter)], size - backs);
  });
}

template <class B>
void tally_through(B& backend, const PreparedScene& scene, const RayBatch& batch,
                   const CountTally& tally, std::uint64_t* hit_front, const ShareDone& progress) {
  for_each_passage_list(backend, scene, EmittedRays{batch, 0}, batch.emitters * batch.rays,
                        progress, [&](const EmittedRays& rays, const PassageLists& passages) {
                          tally_passages(backend, batch.scene.faces, passages, tally);
                          tally_senders(backend, rays, passages, tally, hit_front);
                        });
}

}  // namespace rayface
