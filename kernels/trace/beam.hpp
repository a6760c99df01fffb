// Rays that are traced together have neighbouring directions. They form a beam, and one test
// against that rules a box out for them all.
#pragma once

#include "kernels/math/box.hpp"
#include "kernels/trace/ray.hpp"

namespace rayface {

/// How far a beam reaches along one axis. Its front is the end at which the fastest ray runs.
class BeamAxis {
 public:
  /// The rays start between `low` and `high`, and their top speeds in the two senses are not 0.
  RF_INLINE BeamAxis(float low, float high, float speed_up, float speed_down) {
    const bool down = speed_up < speed_down;
    front_pace_ = rough_inverse(down ? -speed_down : speed_up);
    rear_pace_ = rough_inverse(down ? speed_up : -speed_down);
    front_offset_ = -(down ? low : high) * front_pace_;
    rear_offset_ = -(down ? high : low) * rear_pace_;
    spreads_ = min(speed_up, speed_down) > 0;
  }

  /// Narrows a range of distances to where the beam overlaps a slab. The front must have reached
  /// the slab. So must a rear that runs the other way, and one that follows must not be past it.
  template <class Real>
  RF_INLINE void clip(Real centre, Real half, Real& first, Real& last) const {
    const Real front = fma(centre, Real(front_pace_), Real(front_offset_));
    const Real rear = fma(centre, Real(rear_pace_), Real(rear_offset_));
    first = max(first, fma(half, Real(-abs(front_pace_)), front));
    if (spreads_) {
      first = max(first, fma(half, Real(-abs(rear_pace_)), rear));
    } else {
      last = min(last, fma(half, Real(abs(rear_pace_)), rear));
    }
  }

 private:
  float front_pace_, front_offset_, rear_pace_, rear_offset_;
  bool spreads_;
};

class Beam {
 public:
  /// `greatest(x)` gives the greatest of a positive `x` over all the rays.
  template <class Real, class Greatest>
  static RF_INLINE Beam around(const Ray<Real>& rays, const Box& origins, Greatest greatest) {
    const Box starts = origins.widened(greatest(rays.offset));
    // The margin covers the rounding here, and is no multiple of it, so that no speed is 0.
    const auto top = [&](Real speed) { return greatest(speed + 2.0F) - 2 + 0x1.08p-20F; };
    const Vec3<Real>& d = rays.direction;
    return {{starts.low.x, starts.high.x, top(d.x), top(-d.x)},
            {starts.low.y, starts.high.y, top(d.y), top(-d.y)},
            {starts.low.z, starts.high.z, top(d.z), top(-d.z)}};
  }

  /// No ray enters a box sooner than this. It is negative if none enters at all.
  template <class Real>
  [[nodiscard]] RF_INLINE Real entry(const Vec3<Real>& centre, const Vec3<Real>& half) const {
    Real first = 0;
    Real last = kInfinity;
    x_.clip(centre.x, half.x, first, last);
    y_.clip(centre.y, half.y, first, last);
    z_.clip(centre.z, half.z, first, last);
    return select(first <= last * 1.0001F, first, Real(-1));
  }

 private:
  RF_INLINE Beam(BeamAxis x, BeamAxis y, BeamAxis z) : x_(x), y_(y), z_(z) {}

  BeamAxis x_, y_, z_;
};

}  // namespace rayface
