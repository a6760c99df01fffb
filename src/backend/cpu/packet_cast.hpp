// Casts rays that run side by side, a packet at a time through the binary tree.
#pragma once

#include "backend/cpu/packet.hpp"
#include "kernels/cast/jobs.hpp"

namespace rayface::HWY_NAMESPACE {

/// Consecutive rays of a source, one in each lane.
struct RayPacket {
  using Real = WidestReal;

  Array<RayQuery, kLanes<Real>> queries;
  Ray<Real> rays;

  /// Takes the rays from `first` on. Lanes from `end` on repeat the last.
  template <RaySource Source>
  RF_INLINE void aim(const Source& source, std::uint64_t first, std::uint64_t end) {
    for (int i = 0; i < kLanes<Real>; ++i) queries[i] = source.aim(min(first + i, end - 1));
    const Line<Real> lines = gather<Line, Real>([&](int i) {
      const Ray<float>& ray = queries[i].ray;
      return Line<float>{ray.origin, ray.direction, ray.offset, ray.source};
    });
    rays = {lines.origin, lines.direction, lines.offset, lines.source};
  }

  /// Whether the rays run side by side, as those of neighbouring pixels do.
  [[nodiscard]] RF_INLINE bool is_narrow() const {
    constexpr float kMostSpread = 0.06F;
    const Ray<float>& first = queries[0].ray;
    const Real spread = largest(abs(rays.origin - convert<Real>(first.origin)) +
                                abs(rays.direction - convert<Real>(first.direction)));
    return !any(spread > kMostSpread);
  }

 private:
  template <class T>
  struct Line {
    Vec3<T> origin, direction;
    T offset;
    Word<T> source;
  };
};

/// Whether most of a few packets among the rays from `first` up to `end` are narrow.
template <RaySource Source>
RF_INLINE bool are_coherent(const Source& source, std::uint64_t first, std::uint64_t end) {
  constexpr int kTrials = 5;
  const std::uint64_t packets = (end - first) / kLanes<WidestReal>;
  RayPacket packet;
  int narrow = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    packet.aim(source, first + packets * trial / kTrials * kLanes<WidestReal>, end);
    narrow += packet.is_narrow() ? 1 : 0;
  }
  return 2 * narrow > kTrials;
}

/// Does a job for the packet of rays from `first` on, but not for those from `end` on.
template <Job J>
RF_INLINE void cast_packet(const SceneView& scene, const J& job, std::uint64_t first,
                           std::uint64_t end) {
  using Real = WidestReal;
  const auto count = static_cast<int>(min<std::uint64_t>(end - first, kLanes<Real>));
  RayPacket packet;
  packet.aim(job.rays, first, end);
  Array<typename J::State, kLanes<Real>> states;
  Array<typename J::Scratch, kLanes<Real>> scratch;
  Array<float, kLanes<Real>> limits;
  for (int i = 0; i < kLanes<Real>; ++i) {
    if (i < count) states[i] = job.begin(first + i, packet.queries[i]);
    limits[i] = i < count ? states[i].limit : RayQuery::kNowhere;
  }

  auto limit = bit_cast<Real>(limits);
  const auto meet = [&](const Crossing<Real>& all) {
    for_each_lane(all.found || all.missed, [&](int i) {
      const Crossing<float> next{lane_of(all.found, i), lane_of(all.missed, i), lane(all.side, i),
                                 lane(all.distance, i), lane(all.depth, i)};
      offer(job, scene.faces, packet.queries[i], states[i], scratch[i], next);
      limits[i] = states[i].limit;
    });
    limit = bit_cast<Real>(limits);
  };
  RootStackMemory<Real> memory;
  for_each_crossing<Method::bvh, Alone, J::kNearMisses>(scene, packet.rays, limit,
                                                        from_root(scene.tree.root, memory), meet);
  for (int i = 0; i < count; ++i)
    job.end(scene, first + i, packet.queries[i], states[i], scratch[i]);
}

}  // namespace rayface::HWY_NAMESPACE
