// The one walk through the tree, for a single ray, a GPU warp or a SIMD packet.
#pragma once

#include <cfloat>

#include "kernels/geometry/tree.hpp"
#include "kernels/trace/box_test.hpp"

#ifndef STARTS
#define STARTS 64
#endif
#ifndef VOTE
#define VOTE 4
#endif
namespace rayface {

/// The most subtrees that a walk can start from.
inline constexpr int kMaxStarts = STARTS;

/// A subtree still to visit, and where each ray enters it.
template <class Real>
struct alignas(2 * sizeof(Real)) Pending {
  Real distance;
  Link link;
};

/// Room for the starts, one sibling for each level and the bottom marker: it cannot overflow.
inline constexpr int kStackSize = kMaxStarts + kMaxDepth + 2;

template <class Real>
using StackMemory = Array<Pending<Real>, kStackSize>;

template <class Real>
class Stack {
 public:
  RF_INLINE explicit Stack(StackMemory<Real>& memory) : memory_(memory) {
    memory_[0] = {Real(0), kNoLink};
  }

  RF_INLINE void push_if(bool wanted, Link link, Real distance) {
    if constexpr (kLanes<Real> == 1) {
      if (wanted) memory_[++top_] = {distance, link};
    } else {
      // Without a branch, which the CPU could not predict.
      memory_[top_ + 1] = {distance, link};
      top_ += wanted ? 1 : 0;
    }
  }

  /// Pushes a branch if a ray meets its box.
  RF_INLINE void offer(const Branch& branch, const BoxRay<Real>& ray) {
    const BoxEntry<Real> entry = test_box(ray, branch, Real(FLT_MAX));
    push_if(any(entry.hit), branch.link, entry.distance);
  }

  /// The next subtree that a ray enters within `limit`, or kNoLink, which ends the stack's use.
  RF_INLINE Link pop(Real limit) {
    Pending<Real> next;
    do {
      next = memory_[top_--];
    } while (!any(next.distance <= limit));
    return next.link;
  }

 private:
  StackMemory<Real>& memory_;
  int top_ = 0;
};

/// A ray or a packet that walks alone. The threads of a GPU warp vote instead.
struct Alone {
  /// How many of those that walk together agree.
  static RF_INLINE int votes(bool yes) { return yes ? 1 : 0; }
};

/// Tests a node's two boxes, and returns where to go next: the nearer child that is hit.
template <class Real>
RF_INLINE Link descend(const Node node, const BoxRay<Real>& ray, Real limit, Stack<Real>& stack) {
  const BoxEntry<Real> left = test_box(ray, node[0], limit);
  const BoxEntry<Real> right = test_box(ray, node[1], limit);
  const bool hit_left = any(left.hit);
  const bool hit_right = any(right.hit);
  const bool right_nearer =
      outnumbers(right.distance < left.distance, left.distance < right.distance);
  const bool go_right = (right_nearer & hit_right) | !hit_left;
  stack.push_if(hit_left & hit_right, select(go_right, node[0].link, node[1].link),
                select(go_right, left.distance, right.distance));
  Link next = select(go_right, node[1].link, node[0].link);
  pin(next);
  if (!(hit_left | hit_right)) next = stack.pop(limit);
  return next;
}

/// Calls `visit(pair index)` for the leaves, under the subtrees on the stack, that the ray enters
/// within `limit`. `visit` may lower `limit`, but not below 0. A pair may be visited twice.
/// Those that walk together take the kind of step, inner or leaf, that most of them wait for.
template <class Group, class Real, class Visit>
RF_INLINE void traverse(const Tree& tree, const BoxRay<Real>& ray, const Real& limit,
                        Stack<Real> stack, Visit visit) {
  Link link = stack.pop(limit);
  while (const int walking = Group::votes(link != kNoLink)) {
    while (Group::votes(is_inner(link)) > walking * VOTE / 8) {
      pin(link);
      if (is_inner(link)) link = descend(tree.nodes[link], ray, limit, stack);
      pin(link);
    }
    if (is_leaf(link)) {
      visit(pair_of(link));
      link = stack.pop(limit);
    }
    pin(link);
  }
}

}  // namespace rayface
