#pragma once

#include "kernels/math/vec3.hpp"

namespace rayface {

/// Two numbers from 0 up in four bytes: as bfloat16, rounded up.
class UpperBounds {
 public:
  UpperBounds() = default;
  RF_INLINE UpperBounds(float first, float second)
      : bits_(round_up(first) << 16 | round_up(second)) {}

  /// The second's bits stay below it, which saves an instruction and only raises it.
  [[nodiscard]] RF_INLINE float first() const { return bit_cast<float>(bits_); }
  [[nodiscard]] RF_INLINE float second() const { return bit_cast<float>(bits_ << 16); }

 private:
  static RF_INLINE std::uint32_t round_up(float x) {
    return (bit_cast<std::uint32_t>(x) >> 16) + 1;
  }

  std::uint32_t bits_;
};

/// An axis-aligned box.
struct Box {
  Vec3f low, high;

  static RF_INLINE Box empty() { return {splat(kInfinity), splat(-kInfinity)}; }
  static RF_INLINE Box around(const Vec3f& point) { return {point, point}; }

  [[nodiscard]] RF_INLINE bool is_empty() const { return smallest(high - low) < 0; }
  [[nodiscard]] RF_INLINE Vec3f centre() const { return (low + high) * 0.5F; }
  [[nodiscard]] RF_INLINE Vec3f size() const { return high - low; }

  /// Half the surface area, to which the chance that a random ray meets the box is proportional.
  [[nodiscard]] RF_INLINE float area() const {
    const Vec3f s = size();
    return s.x * (s.y + s.z) + s.y * s.z;
  }

  [[nodiscard]] RF_INLINE Box widened(float margin) const {
    return {low - splat(margin), high + splat(margin)};
  }
};

RF_INLINE Box merge(const Box& a, const Box& b) {
  return {lower(a.low, b.low), upper(a.high, b.high)};
}
RF_INLINE Box merge(const Box& box, const Vec3f& point) { return merge(box, Box::around(point)); }

RF_INLINE Box intersect(const Box& a, const Box& b) {
  return {upper(a.low, b.low), lower(a.high, b.high)};
}

}  // namespace rayface
