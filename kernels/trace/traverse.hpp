// The one walk through the tree, for a single ray, a GPU warp or a SIMD packet.
#pragma once

#include "kernels/geometry/scene_view.hpp"
#include "kernels/trace/stack.hpp"

namespace rayface {

/// A ray or a packet that walks alone. The threads of a GPU warp vote instead.
struct Alone {
  static constexpr int kStepsPerVote = 1;

  /// How many of those that walk together agree.
  static RF_INLINE int votes(bool yes) { return yes ? 1 : 0; }
};

/// Tests a node's two boxes, and returns where to go next: the nearer child that is hit. The logic
/// is bitwise so that the GPU compiles it without branches.
template <class Real, class Below>
RF_INLINE Link descend(const SceneView& scene, Link inner, const BoxRay<Real>& ray, Real limit,
                       Stack<Real, Below>& stack) {
  const Node node = scene.tree.nodes[inner];
  scene.prefetch(node[0].link);
  scene.prefetch(node[1].link);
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
/// within `limit`. `visit` may lower `limit`, and ends the walk with one below 0. A pair may be
/// visited twice. Those that walk together take inner steps, which are cheaper, until most wait at
/// a leaf.
template <class Group, class Real, class Below, class Visit>
RF_INLINE void traverse(const SceneView& scene, const BoxRay<Real>& ray, const Real& limit,
                        Stack<Real, Below> stack, Visit visit) {
  Link link = stack.pop(limit);
  while (const int walking = Group::votes(link != kNoLink)) {
    while (Group::votes(is_inner(link)) > walking / 2) {
      for (int step = 0; step < Group::kStepsPerVote; ++step) {
        pin(link);
        if (is_inner(link)) link = descend(scene, link, ray, limit, stack);
      }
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
