// The step through a wide node, for the instruction set that this translation unit is compiled for.
#pragma once

#include "cast/wide_tree.hpp"
#include "cpu/packet.hpp"
#include "kernels/trace/stack.hpp"

namespace rayface {

/// Room for all but one child on each level.
using WideStackMemory = Array<Pending<float>, (kWideChildren - 1) * kMaxDepth + 2>;

/// Tests a node's boxes, and returns where to go next: the nearest child that is hit.
RF_INLINE Link descend(const WideScene& scene, Link inner, const BoxRay<float>& ray, float limit,
                       Stack<float>& stack) {
  using Real = HWY_NAMESPACE::WidestReal;
  const WideNode& node = scene.tree.nodes[inner];
  Array<float, kWideChildren> distances;
  std::uint32_t hits = 0;
  for (int first = 0; first < kWideChildren; first += kLanes<Real>) {
    const auto reach = [&](int axis, bool far) {
      Real planes;
      memcpy(static_cast<void*>(&planes),
             &node.planes[axis][(ray.inverse[axis] < 0) != far ? 1 : 0][first], sizeof(Real));
      return fma(planes, Real(ray.inverse[axis]), Real(ray.offset[axis]));
    };
    const BoxEntry<Real> entry =
        overlap<Real>({reach(0, false), reach(1, false), reach(2, false)},
                      {reach(0, true), reach(1, true), reach(2, true)}, limit);
    memcpy(&distances[first], &entry.distance, sizeof(Real));
    hits |= static_cast<std::uint32_t>(lane_bits(entry.hit)) << first;
  }
  if (hits == 0) return stack.pop(limit);

  const auto take = [&] {
    const int child = lowest_bit(hits);
    hits &= hits - 1;
    return (bit_cast<std::uint32_t>(distances[child]) & 0x7ffffff8U) | child;
  };
  const auto push = [&](std::uint32_t key) {
    stack.push_if(true, node.links[key % 8], bit_cast<float>(key & ~7U));
  };
  const auto order = [](std::uint32_t& a, std::uint32_t& b) {
    const std::uint32_t least = min(a, b);
    b = max(a, b);
    a = least;
  };
  if ((hits & (hits - 1)) == 0) return node.links[lowest_bit(hits)];
  std::uint32_t a = take();
  std::uint32_t b = take();
  order(a, b);
  if (hits != 0) {
    std::uint32_t c = take();
    order(b, c);
    order(a, b);
    while (hits != 0) {
      std::uint32_t d = take();
      order(c, d);
      order(b, c);
      order(a, b);
      push(d);
    }
    push(c);
  }
  push(b);
  return node.links[a % 8];
}

}  // namespace rayface
