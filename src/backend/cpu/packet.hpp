// A SIMD vector as the `Real` of the per-ray logic, through Highway, for the instruction set that
// this translation unit is compiled for. kernels/math/lanes.hpp says what each operation means.
#pragma once

#include <hwy/highway.h>

#include <cstdint>

#include "kernels/math/lanes.hpp"

#if HWY_NATIVE_FMA && !HWY_HAVE_SCALABLE && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128

namespace rayface::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::ScalableTag<T>;

class PacketMask {
 public:
  RF_INLINE explicit PacketMask(hn::Mask<Tag<float>> raw) : raw_(raw) {}
  RF_INLINE explicit PacketMask(bool all) : raw_(hn::FirstN(Tag<float>(), all ? kCount : 0)) {}

  template <class T>
  [[nodiscard]] RF_INLINE auto as_mask_of() const {
    return hn::RebindMask(Tag<T>(), raw_);
  }

  friend RF_INLINE PacketMask operator&&(PacketMask a, PacketMask b) {
    return PacketMask(hn::And(a.raw_, b.raw_));
  }
  friend RF_INLINE PacketMask operator||(PacketMask a, PacketMask b) {
    return PacketMask(hn::Or(a.raw_, b.raw_));
  }
  friend RF_INLINE PacketMask operator!=(PacketMask a, PacketMask b) {
    return PacketMask(hn::Xor(a.raw_, b.raw_));
  }
  friend RF_INLINE PacketMask operator!(PacketMask a) { return PacketMask(hn::Not(a.raw_)); }

  friend RF_INLINE bool any(PacketMask mask) { return !hn::AllFalse(Tag<float>(), mask.raw_); }

  friend RF_INLINE bool outnumbers(PacketMask a, PacketMask b) {
    return hn::CountTrue(Tag<float>(), a.raw_) > hn::CountTrue(Tag<float>(), b.raw_);
  }

  friend RF_INLINE std::uint64_t lane_bits(PacketMask mask) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(Tag<float>(), mask.raw_, reinterpret_cast<std::uint8_t*>(&bits));
    return bits;
  }

  static constexpr int kCount = sizeof(hn::Vec<Tag<float>>) / sizeof(float);

 private:
  hn::Mask<Tag<float>> raw_;
};

template <class T>
class Packet {
 public:
  using Word = Packet<std::uint32_t>;
  using Mask = PacketMask;
  static constexpr int kCount = Mask::kCount;

  Packet() = default;
  /// Implicit, so that constants mix with packets as they do with floats.
  RF_INLINE Packet(T value)
      : raw_(hn::Set(Tag<T>(), value)) {}  // NOLINT(google-explicit-constructor)

  friend RF_INLINE Packet operator+(Packet a, Packet b) { return Packet(hn::Add(a.raw_, b.raw_)); }
  friend RF_INLINE Packet operator-(Packet a, Packet b) { return Packet(hn::Sub(a.raw_, b.raw_)); }
  friend RF_INLINE Packet operator*(Packet a, Packet b) { return Packet(hn::Mul(a.raw_, b.raw_)); }
  friend RF_INLINE Packet operator/(Packet a, Packet b) { return Packet(hn::Div(a.raw_, b.raw_)); }
  friend RF_INLINE Packet operator|(Packet a, Packet b) { return Packet(hn::Or(a.raw_, b.raw_)); }
  friend RF_INLINE Packet operator-(Packet a) { return Packet(hn::Neg(a.raw_)); }

  friend RF_INLINE Mask operator==(Packet a, Packet b) {
    return Mask(hn::RebindMask(Tag<float>(), hn::Eq(a.raw_, b.raw_)));
  }
  friend RF_INLINE Mask operator!=(Packet a, Packet b) { return !(a == b); }
  friend RF_INLINE Mask operator<(Packet a, Packet b) { return Mask(hn::Lt(a.raw_, b.raw_)); }
  friend RF_INLINE Mask operator<=(Packet a, Packet b) { return Mask(hn::Le(a.raw_, b.raw_)); }
  friend RF_INLINE Mask operator>(Packet a, Packet b) { return b < a; }
  friend RF_INLINE Mask operator>=(Packet a, Packet b) { return b <= a; }

  friend RF_INLINE Packet abs(Packet a) { return Packet(hn::Abs(a.raw_)); }
  friend RF_INLINE Packet sqrt(Packet a) { return Packet(hn::Sqrt(a.raw_)); }
  friend RF_INLINE Packet min(Packet a, Packet b) { return Packet(hn::Min(a.raw_, b.raw_)); }
  friend RF_INLINE Packet max(Packet a, Packet b) { return Packet(hn::Max(a.raw_, b.raw_)); }
  friend RF_INLINE Packet copysign(Packet magnitude, Packet sign) {
    return Packet(hn::CopySign(magnitude.raw_, sign.raw_));
  }
  friend RF_INLINE Packet fma(Packet a, Packet b, Packet c) {
    return Packet(hn::MulAdd(a.raw_, b.raw_, c.raw_));
  }
  friend RF_INLINE Packet select(Mask mask, Packet if_true, Packet if_false) {
    return Packet(hn::IfThenElse(mask.as_mask_of<T>(), if_true.raw_, if_false.raw_));
  }
  friend RF_INLINE T greatest_lane(Packet a) {
    return hn::GetLane(hn::MaxOfLanes(Tag<T>(), a.raw_));
  }
  friend RF_INLINE T lane(const Packet& packet, int index) {
    T value;
    memcpy(&value, reinterpret_cast<const char*>(&packet) + index * sizeof(T), sizeof(T));
    return value;
  }

 private:
  RF_INLINE explicit Packet(hn::Vec<Tag<T>> raw) : raw_(raw) {}

  hn::Vec<Tag<T>> raw_;
};

using WidestReal = Packet<float>;

}  // namespace rayface::HWY_NAMESPACE

#else

namespace rayface::HWY_NAMESPACE {

/// Vectors without a fused multiply-add would round otherwise than the GPU, so rays go one by one.
using WidestReal = float;

}  // namespace rayface::HWY_NAMESPACE

#endif
