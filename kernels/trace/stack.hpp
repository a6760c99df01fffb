// What a walk through the tree has yet to visit.
#pragma once

#include <cfloat>
#include <type_traits>

#include "kernels/geometry/tree.hpp"
#include "kernels/trace/box_test.hpp"

namespace rayface {

/// The most subtrees that a walk can start from.
inline constexpr int kMaxEntryNodes = 96;

/// A subtree still to visit, and how far each ray has to go to enter it, at least.
template <class Real>
struct alignas(kLanes<Real> == 1 ? 8 : alignof(Real)) Pending {
  Real distance;
  Link link;
};

/// Space for the entry nodes and for one sibling on each level: it cannot overflow.
template <class Real>
using StackMemory = Array<Pending<Real>, kMaxEntryNodes + kMaxDepth + 1>;

/// The same for a walk that starts at the root alone.
template <class Real>
using RootStackMemory = Array<Pending<Real>, 1 + kMaxDepth + 1>;

struct NothingBelow {
  template <class Real>
  static RF_INLINE Link pop(Real /*limit*/) {
    return kNoLink;
  }
};

/// Each pair in turn, for a scene without a tree.
struct EveryPair {
  std::uint32_t left;

  RF_INLINE Link pop(float /*limit*/) { return left > 0 ? link_to_pair(--left) : kNoLink; }
};

/// When it is empty, subtrees come from `below`.
template <class Real, class Below = NothingBelow>
class Stack {
 public:
  template <int Capacity>
  RF_INLINE explicit Stack(Array<Pending<Real>, Capacity>& memory, Below below = {})
      : memory_(memory.items), below_(below) {}

  RF_INLINE void push_if(bool wanted, Link link, Real distance) {
    // A packet writes in any case, to spare a branch that the CPU could not predict.
    if (wanted || kLanes<Real> != 1) memory_[size_] = {distance, link};
    if (wanted) ++size_;
  }

  /// Pushes a branch if a ray meets its box.
  RF_INLINE void offer(const Branch& branch, const BoxRay<Real>& ray) {
    const BoxEntry<Real> entry = test_box(ray, branch, Real(FLT_MAX));
    push_if(any(entry.hit), branch.link, entry.distance);
  }

  /// The next subtree that a ray enters within `limit`, or kNoLink, which ends the stack's use.
  RF_INLINE Link pop(Real limit) {
    while (size_ > 0) {
      // A GPU thread reads both members at once. A packet is too large to copy.
      std::conditional_t<kLanes<Real> == 1, const Pending<Real>, const Pending<Real>&> next =
          memory_[--size_];
      if (any(next.distance <= limit)) return next.link;
    }
    return below_.pop(limit);
  }

 private:
  Pending<Real>* memory_;
  int size_ = 0;
  Below below_;
};

/// Starts a walk at a tree's root, as `for_each_crossing` asks.
template <class Real, int Capacity>
RF_INLINE auto from_root(const Branch& root, Array<Pending<Real>, Capacity>& memory) {
  return [&](const BoxRay<Real>& ray) {
    Stack<Real> stack(memory);
    stack.offer(root, ray);
    return stack;
  };
}

}  // namespace rayface
