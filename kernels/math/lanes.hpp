// Per-ray logic is a template on `Real`, a number for each ray in flight: `float` for a GPU thread,
// a SIMD vector for a packet on the CPU. This file gives `float` the operations that a packet has.
// All are rounded as IEEE 754 says, so that every back end computes the same bits.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/math/portable.hpp"

namespace rayface {

inline constexpr float kInfinity = __builtin_huge_valf();

template <class Real>
struct LaneTypes {
  using Word = typename Real::Word;
  using Mask = typename Real::Mask;
  static constexpr int kCount = Real::kCount;
};

template <>
struct LaneTypes<float> {
  using Word = std::uint32_t;
  using Mask = bool;
  static constexpr int kCount = 1;
};

template <>
struct LaneTypes<double> : LaneTypes<float> {};

/// 32 bits for each ray.
template <class Real>
using Word = typename LaneTypes<Real>::Word;

/// A truth value for each ray.
template <class Real>
using Mask = typename LaneTypes<Real>::Mask;

template <class Real>
inline constexpr int kLanes = LaneTypes<Real>::kCount;

RF_INLINE float fma(float a, float b, float c) { return fmaf(a, b, c); }
RF_INLINE double fma(double a, double b, double c) { return ::fma(a, b, c); }
RF_INLINE float abs(float a) { return fabsf(a); }
RF_INLINE double abs(double a) { return fabs(a); }
RF_INLINE float sqrt(float a) { return sqrtf(a); }
RF_INLINE double sqrt(double a) { return ::sqrt(a); }
RF_INLINE float copysign(float magnitude, float sign) { return copysignf(magnitude, sign); }

/// 1 / x to within a rounding or two, which differ between back ends: only for what no result hangs
/// on.
template <class Real>
RF_INLINE Real rough_inverse(Real x) {
#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return Real(1) / x;
#endif
}

template <class T>
RF_INLINE T min(T a, T b) {
  return a < b ? a : b;
}

template <class T>
RF_INLINE T max(T a, T b) {
  return a > b ? a : b;
}

#ifdef __CUDA_ARCH__
RF_INLINE float min(float a, float b) { return fminf(a, b); }
RF_INLINE float max(float a, float b) { return fmaxf(a, b); }
#endif

template <class T>
RF_INLINE T select(bool condition, T if_true, T if_false) {
  return condition ? if_true : if_false;
}

RF_INLINE bool any(bool mask) { return mask; }

/// Whether `mask` holds for more rays than `other`, which holds for none of the same.
RF_INLINE bool outnumbers(bool mask, bool /*other*/) { return mask; }

RF_INLINE float greatest_lane(float value) { return value; }

/// One ray's value.
template <class T>
RF_INLINE T lane(T value, int /*index*/) {
  return value;
}

/// Bit i is set if the mask holds for ray i.
RF_INLINE std::uint64_t lane_bits(bool mask) { return mask ? 1 : 0; }

/// Whether a mask holds for one ray.
template <class AnyMask>
RF_INLINE bool lane_of(AnyMask mask, int index) {
  return (lane_bits(mask) >> index & 1U) != 0;
}

/// Calls `visit(lane index)` for each ray of `mask`.
template <class PacketMask, class Visit>
RF_INLINE void for_each_lane(PacketMask mask, Visit visit) {
  for (auto left = static_cast<std::uint32_t>(lane_bits(mask)); left != 0; left &= left - 1) {
    visit(lowest_bit(left));
  }
}

template <class Visit>
RF_INLINE void for_each_lane(bool mask, Visit visit) {
  if (mask) visit(0);
}

/// Builds a struct of vectors from `make(lane index)`, the same struct for one ray. Every member
/// must be a `Real` or a `Word`.
template <template <class> class Struct, class Real, class Make>
RF_INLINE Struct<Real> gather(Make make) {
  if constexpr (kLanes<Real> == 1) {
    return make(0);
  } else {
    // All are made before any is read: a wide load straight after narrow stores would stall.
    Array<Struct<float>, kLanes<Real>> rows;
    for (int i = 0; i < kLanes<Real>; ++i) rows[i] = make(i);
    constexpr std::size_t kWord = sizeof(float);
    Struct<Real> columns;
    auto* const to = reinterpret_cast<char*>(&columns);
    for (std::size_t word = 0; word < sizeof(Struct<float>) / kWord; ++word) {
      for (int i = 0; i < kLanes<Real>; ++i) {
        memcpy(to + word * sizeof(Real) + i * kWord,
               reinterpret_cast<const char*>(&rows[i]) + word * kWord, kWord);
      }
    }
    return columns;
  }
}

}  // namespace rayface
