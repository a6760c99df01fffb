// Counts passages, for either back end.
#pragma once

#include "cast/passage_lists.hpp"
#include "kernels/cast/emitted_rays.hpp"
#include "kernels/tally/count_tally.hpp"

namespace rayface {

/// Adds each passage to the face that receives it.
template <class Shooter>
void tally_passages(Shooter& shooter, const Faces& faces, const PassageLists& passages,
                    const CountTally& tally) {
  shooter.for_each("tally passages", passages.rays, [=] RF_SHARED(std::size_t i) {
    for (std::uint32_t k = 0; k < passages.lists[i].size; ++k) {
      tally.add_received(face_side(faces, passages.of(i)[k].side), 1);
    }
  });
}

/// Adds each passage to the face that sent the ray.
template <class Shooter>
void tally_senders(Shooter& shooter, const EmittedRays& rays, const PassageLists& passages,
                   const CountTally& tally, std::uint64_t* hit_front) {
  shooter.for_each("tally senders", passages.rays, [=] RF_SHARED(std::size_t i) {
    const Side emitter = rays.emitter(i);
    if (emitter == kNoSide) return;
    const std::uint64_t size = passages.lists[i].size;
    std::uint64_t backs = 0;
    for (std::uint32_t k = 0; k < size; ++k) backs += passages.of(i)[k].side % 2;
    tally.add_sent(emitter, backs, size == 0 ? 1 : 0);
    atomic_add(hit_front[tally.row(emitter)], size - backs);
  });
}

template <class Shooter>
void tally_through(Shooter& shooter, const PreparedScene& scene, const Volley& volley,
                   const CountTally& tally, std::uint64_t* hit_front,
                   const VolleyProgress& progress) {
  for_each_passage_list(shooter, scene, EmittedRays{volley, 0}, volley.emitters * volley.rays,
                        progress, [&](const EmittedRays& rays, const PassageLists& passages) {
                          tally_passages(shooter, volley.scene.faces, passages, tally);
                          tally_senders(shooter, rays, passages, tally, hit_front);
                        });
}

}  // namespace rayface
