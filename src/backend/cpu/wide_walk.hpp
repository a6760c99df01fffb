// One ray's way through the wide tree, in steps that take no branch. It needs vectors of eight
// floats.
#pragma once

#include <utility>

#include "backend/cpu/packet.hpp"
#include "backend/cpu/wide_tree.hpp"
#include "kernels/trace/box_test.hpp"

namespace rayface::HWY_NAMESPACE {

inline constexpr Tag<std::int32_t> kTag;
using Keys = hn::Vec<Tag<std::int32_t>>;

/// A bitonic network.
RF_INLINE Keys sort_descending(Keys keys) {
  const auto within_twos = [&] {
    const Keys others = hn::Reverse2(kTag, keys);
    keys = hn::OddEven(hn::Min(keys, others), hn::Max(keys, others));
  };
  const auto within_fours = [&](Keys others) {
    const Tag<std::int64_t> twos;
    keys = hn::BitCast(kTag, hn::OddEven(hn::BitCast(twos, hn::Min(keys, others)),
                                         hn::BitCast(twos, hn::Max(keys, others))));
    within_twos();
  };
  within_twos();
  within_fours(hn::Reverse4(kTag, keys));
  const Keys others = hn::Reverse(kTag, keys);
  keys = hn::ConcatUpperLower(kTag, hn::Min(keys, others), hn::Max(keys, others));
  within_fours(hn::Shuffle1032(keys));
  return keys;
}

class WideWalk {
 public:
  RF_INLINE void start(const BoxRay<float>& ray) {
    for (int axis = 0; axis < 3; ++axis)
      near_[axis] = bit_cast<std::uint32_t>(ray.inverse[axis]) >> 31;
    links_[0] = kNoLink;
    size_ = 1;
  }

  /// Finds the children of a node that the ray enters within `limit`.
  RF_INLINE void enter(const WideNode& node, const BoxRay<float>& ray, float limit) {
    const auto reach = [&](std::uint32_t far) {
      const auto along = [&](int axis) {
        return fma(bit_cast<Real>(node.planes[axis][near_[axis] ^ far]), Real(ray.inverse[axis]),
                   Real(ray.offset[axis]));
      };
      return Vec3<Real>{along(0), along(1), along(2)};
    };
    const BoxEntry<Real> entry = overlap<Real>(reach(0), reach(1), limit);
    entered_ =
        hn::Add(hn::AndNot(lane_mask(), bit_cast<Keys>(entry.distance)), hn::Iota(kTag, kKeyBias));
    entered_count_ = __builtin_popcountll(lane_bits(entry.hit));
  }

  /// Stacks those children, the farthest first.
  RF_INLINE void stack(const WideNode& node) {
    const Keys keys = sort_descending(entered_);
    const auto order = hn::IndicesFromVec(kTag, hn::And(keys, lane_mask()));
    const std::size_t top = std::exchange(size_, size_ + entered_count_);
    hn::StoreU(keys, kTag, &keys_[top]);
    hn::StoreU(hn::TableLookupLanes(hn::Load(kTag, node.links.items), order), kTag, &links_[top]);
  }

  /// Drops the subtrees that lie past a new limit.
  RF_INLINE void shorten(float limit) {
    const Keys past = hn::Set(kTag, bit_cast<std::int32_t>(limit) + kKeyBias + kWideChildren);
    std::size_t kept = 1;
    for (std::size_t i = 1; i < size_; i += kWideChildren) {
      const Keys keys = hn::LoadU(kTag, &keys_[i]);
      const auto near = hn::And(hn::Lt(keys, past), hn::FirstN(kTag, size_ - i));
      hn::CompressStore(hn::LoadU(kTag, &links_[i]), near, kTag, &links_[kept]);
      kept += hn::CompressStore(keys, near, kTag, &keys_[kept]);
    }
    size_ = kept;
  }

  /// Where to go next. kNoLink ends the walk.
  RF_INLINE Link pop() { return links_[--size_]; }

 private:
  using Real = WidestReal;
  static_assert(kLanes<Real> == kWideChildren);

  /// A key is a distance's bits with a lane's number in the lowest. The bias turns the infinite
  /// distance of a miss negative, which sorts it last.
  static constexpr std::int32_t kKeyBias = 1 << 23;
  /// All but one child on each level, and room for a vector to be written whole.
  static constexpr int kCapacity = (kWideChildren - 1) * kMaxDepth + 2 * kWideChildren;

  static RF_INLINE Keys lane_mask() { return hn::Set(kTag, kWideChildren - 1); }

  Keys entered_;
  std::uint32_t entered_count_;
  /// For each axis, which of a box's planes the ray meets first.
  Array<std::uint32_t, 3> near_;
  std::size_t size_;
  Array<std::int32_t, kCapacity> keys_;
  Array<Link, kCapacity> links_;
};

}  // namespace rayface::HWY_NAMESPACE
