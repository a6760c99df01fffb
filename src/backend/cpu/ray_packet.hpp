// Consecutive rays of a source, one in each lane.
#pragma once

#include "backend/cpu/packet.hpp"
#include "kernels/cast/shot.hpp"

namespace rayface::HWY_NAMESPACE {

struct RayPacket {
  using Real = WidestReal;

  Array<Shot, kLanes<Real>> shots;
  Ray<Real> rays;

  /// Takes the rays from `first` on. Lanes from `end` on repeat the last.
  template <class Source>
  RF_INLINE void aim(const Faces& faces, const Source& source, std::uint64_t first,
                     std::uint64_t end) {
    for (int i = 0; i < kLanes<Real>; ++i) shots[i] = source.aim(faces, min(first + i, end - 1));
    const Line<Real> lines = gather<Line, Real>([&](int i) {
      const Ray<float>& ray = shots[i].ray;
      return Line<float>{ray.origin, ray.direction, ray.lead, ray.source};
    });
    rays = {lines.origin, lines.direction, lines.lead, lines.source};
  }

  /// Whether the rays run side by side, as those of neighbouring pixels do.
  [[nodiscard]] RF_INLINE bool is_narrow() const {
    constexpr float kMostSpread = 0.06F;
    const Ray<float>& first = shots[0].ray;
    const Real spread = largest(abs(rays.origin - convert<Real>(first.origin)) +
                                abs(rays.direction - convert<Real>(first.direction)));
    return !any(spread > kMostSpread);
  }

 private:
  template <class T>
  struct Line {
    Vec3<T> origin, direction;
    T lead;
    Word<T> source;
  };
};

}  // namespace rayface::HWY_NAMESPACE
