// The tree as a single ray on the CPU reads it. Packets of rays that run apart would leave most
// lanes idle, so here the lanes hold the children of a node.
#pragma once

#include <mutex>

#include "backend/executor.hpp"
#include "kernels/geometry/tree.hpp"

namespace rayface {

inline constexpr int kWideChildren = 8;

struct alignas(64) WideNode {
  /// For each axis, the low and the high planes of the children. A missing child has them crossed.
  Array<Array<Array<float, kWideChildren>, 2>, 3> planes;
  Array<Link, kWideChildren> links;
};

/// The wide copy of one tree. Any thread may use it.
class WideTree {
 public:
  /// The nodes, with the root first, or null if there are none. The first call makes them.
  [[nodiscard]] const WideNode* nodes(const Tree& tree);

 private:
  std::once_flag made_;
  Buffer<WideNode> nodes_;
};

}  // namespace rayface
