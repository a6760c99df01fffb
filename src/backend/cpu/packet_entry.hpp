// How a packet starts its walk: the test of the entry nodes against its beam runs across the lanes.
#pragma once

#include "kernels/emit/entry_nodes.hpp"
#include "kernels/trace/beam.hpp"

namespace rayface {

template <class Real>
class PacketEntry {
 public:
  RF_INLINE PacketEntry(const Tree& tree, const EntryNodes& entry)
      : origins_(entry.origins), count_(entry.count) {
    // Sorted by counting, which takes no branch. A key is a distance with the number below it.
    Array<std::int32_t, kMaxEntryNodes> keys{};
    for (int i = 0; i < count_; ++i) {
      keys[i] = (bit_cast<std::int32_t>(remoteness(tree.branch(entry.branches[i]))) & ~0xff) | i;
    }
    for (int i = 0; i < count_; ++i) {
      int farther = 0;
      for (int j = 0; j < kMaxEntryNodes; ++j) farther += keys[j] > keys[i] ? 1 : 0;
      branches_[farther] = tree.branch(entry.branches[i]);
    }
    for (int first = 0; first < count_; first += kLanes<Real>) {
      boxes_[first / kLanes<Real>] = gather<Boxes, Real>([&](int i) {
        const Branch& branch = branches_[min(first + i, count_ - 1)];
        return Boxes<float>{branch.centre, branch.half()};
      });
    }
  }

  /// Pushes the subtrees that the rays enter, the farthest first.
  RF_INLINE void offer(const Ray<Real>& rays, const BoxRay<Real>& box_rays,
                       Stack<Real>& stack) const {
    const Beam beam = Beam::around(rays, origins_, [](Real x) { return greatest_lane(x); });
    Array<std::uint64_t, 2> entered{};
    for (int first = 0; first < count_; first += kLanes<Real>) {
      const Boxes<Real>& boxes = boxes_[first / kLanes<Real>];
      entered[first / 64] |= lane_bits(beam.entry(boxes.centre, boxes.half) >= 0.0F) << first % 64;
    }
    for (int word = 0; word < 2; ++word) {
      for (std::uint64_t left = entered[word]; left != 0; left &= left - 1) {
        const int number = 64 * word + __builtin_ctzll(left);
        if (number < count_) stack.offer(branches_[number], box_rays);
      }
    }
  }

 private:
  static_assert(kMaxEntryNodes <= 128 && kMaxEntryNodes % kLanes<Real> == 0);

  template <class T>
  struct Boxes {
    Vec3<T> centre, half;
  };

  [[nodiscard]] RF_INLINE float remoteness(const Branch& branch) const {
    const Vec3f offset = abs(branch.centre - origins_.centre());
    const Vec3f gap = upper(offset - branch.half() - origins_.size() * 0.5F, splat(0.0F));
    return dot(gap, gap) + dot(offset, offset) / 2;
  }

  Box origins_;
  int count_;
  Array<Branch, kMaxEntryNodes> branches_;
  Array<Boxes<Real>, kMaxEntryNodes / kLanes<Real>> boxes_;
};

}  // namespace rayface
