// The slab test. It may pass a box that the ray misses, but never misses one that holds a crossing:
// boxes are half an epsilon wider than their triangles, which covers rounding near the box, and
// exit distances are stretched, which covers rounding that grows with the distance.
#pragma once

#include "kernels/geometry/tree.hpp"
#include "kernels/trace/ray.hpp"

namespace rayface {

/// A ray as the box test needs it: it reaches coordinate p at `p * inverse + offset`.
template <class Real>
struct BoxRay {
  Vec3<Real> inverse, offset;

  BoxRay() = default;
  RF_INLINE explicit BoxRay(const Ray<Real>& ray) {
    const auto invert = [](Real x) {
      return rough_inverse(copysign(max(abs(x), Real(0x1p-60F)), x));
    };
    const Vec3<Real> start = ray.start();
    inverse = {invert(ray.direction.x), invert(ray.direction.y), invert(ray.direction.z)};
    offset = {-start.x * inverse.x, -start.y * inverse.y, -start.z * inverse.z};
  }
};

template <class Real>
struct BoxEntry {
  Mask<Real> hit;
  /// In a packet, it is infinite for the rays that miss.
  Real distance;
};

inline constexpr int kExitStretchUlps = 32;

/// Where the ray is within all three slabs, between its start and `limit`.
template <class Real>
RF_INLINE BoxEntry<Real> overlap(const Vec3<Real>& enter, const Vec3<Real>& exit, Real limit) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  // Three integer instructions do the work of seven: floats from 0 up are ordered like their bits.
  const auto bits = [](float x) { return __float_as_int(x); };
  const int first = __vimax3_s32_relu(bits(enter.x), bits(enter.y), bits(enter.z));
  const int last = __vimin3_s32(bits(exit.x), bits(exit.y), bits(exit.z));
  return {first <= __viaddmin_s32(last, kExitStretchUlps, bits(limit)), __int_as_float(first)};
#else
  const Real first = max(largest(enter), Real(0));
  const Mask<Real> hit = first <= min(smallest(exit) * (1 + kExitStretchUlps * 0x1p-23F), limit);
  return {hit, kLanes<Real> == 1 ? first : select(hit, first, Real(kInfinity))};
#endif
}

template <class Real>
RF_INLINE BoxEntry<Real> test_box(const BoxRay<Real>& ray, const Branch& box, Real limit) {
  const Vec3<Real> centre = convert<Real>(box.centre);
  const Vec3<Real> half = convert<Real>(box.half());
  const Vec3<Real> middle = multiply_add(centre, ray.inverse, ray.offset);
  const Vec3<Real> pace = abs(ray.inverse);
  return overlap(multiply_add(half, -pace, middle), multiply_add(half, pace, middle), limit);
}

}  // namespace rayface
