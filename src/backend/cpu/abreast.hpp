// Casts rays that run side by side, a packet at a time through the binary tree.
#pragma once

#include "backend/cpu/ray_packet.hpp"

namespace rayface::HWY_NAMESPACE {

/// Whether most of a few packets among the rays from `first` up to `end` are narrow.
template <class Source>
RF_INLINE bool run_abreast(const Faces& faces, const Source& source, std::uint64_t first,
                           std::uint64_t end) {
  constexpr int kTrials = 5;
  const std::uint64_t packets = (end - first) / kLanes<WidestReal>;
  RayPacket packet;
  int narrow = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    packet.aim(faces, source, first + packets * trial / kTrials * kLanes<WidestReal>, end);
    narrow += packet.is_narrow() ? 1 : 0;
  }
  return 2 * narrow > kTrials;
}

/// Does a job for the packet of rays from `first` on, but not for those from `end` on.
template <class Job>
RF_INLINE void cast_abreast(const SceneView& scene, const Job& job, std::uint64_t first,
                            std::uint64_t end) {
  using Real = WidestReal;
  const auto count = static_cast<int>(min<std::uint64_t>(end - first, kLanes<Real>));
  RayPacket packet;
  packet.aim(scene.faces, job.rays, first, end);
  Array<typename Job::State, kLanes<Real>> states;
  Array<typename Job::Notes, kLanes<Real>> notes;
  Array<float, kLanes<Real>> limits;
  for (int i = 0; i < kLanes<Real>; ++i) {
    if (i < count) states[i] = job.begin(first + i, packet.shots[i]);
    limits[i] = i < count ? states[i].limit : Shot::kNowhere;
  }

  auto limit = bit_cast<Real>(limits);
  const auto meet = [&](const Crossing<Real>& all) {
    for_each_lane(all.found, [&](int i) {
      const Crossing<float> next{true, lane(all.side, i), lane(all.distance, i),
                                 lane(all.depth, i)};
      if (!job.rays.meets(scene.faces, packet.shots[i], next)) return;
      job.meet(scene.faces, packet.shots[i], states[i], notes[i], next);
      limits[i] = states[i].limit;
    });
    limit = bit_cast<Real>(limits);
  };
  RootStackMemory<Real> memory;
  for_each_crossing<Method::bvh, Alone>(scene, packet.rays, limit,
                                        from_root(scene.tree.root, memory), meet);
  for (int i = 0; i < count; ++i) job.end(scene, first + i, packet.shots[i], states[i], notes[i]);
}

}  // namespace rayface::HWY_NAMESPACE
