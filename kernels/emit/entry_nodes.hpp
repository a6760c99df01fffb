// An emitter's outlook: a few subtrees that hold all that its rays can hit. All its rays would walk
// the same way from the root down to the emitter, and through the same neighbours that lie behind
// it. That walk is done once here, and the rays start from what is left.
#pragma once

#include "kernels/emit/frontier.hpp"
#include "kernels/emit/viewpoint.hpp"
#include "kernels/trace/search.hpp"

namespace rayface {

struct alignas(32) Outlook {
  /// Holds every origin.
  Box origins;
  int count;
  Array<BranchId, kMaxStarts> starts;
};

/// Starts from the root, and opens the most exposed subtree up to `steps` times.
RF_INLINE void find_outlook(const SceneView& scene, Side emitter, int steps, Outlook& outlook) {
  const Viewpoint viewpoint(scene.faces, emitter);
  Frontier::Memory memory;
  Frontier frontier(memory);
  Array<BranchId, kMaxStarts> closed;
  int count = 0;
  const auto consider = [&](BranchId id, const Branch& branch) {
    const float exposure = viewpoint.exposure(branch);
    if (exposure > 0 && !(is_inner(branch.link) && frontier.add(id, exposure))) {
      closed[count++] = id;
    }
  };
  consider(kRootBranch, scene.tree.root);

  // Leaves are sifted in bulk, which keeps the threads of a warp in step, and that frees places.
  int sifted = 0;
  for (int round = 0; round < 3; ++round) {
    for (; steps > 0 && frontier.size() > 0 && frontier.size() + count < kMaxStarts; --steps) {
      const auto index =
          static_cast<BranchId>(scene.tree.branch(frontier.take_most_exposed()).link);
      const Node node = scene.tree.nodes[index];
      consider(2 * index, node[0]);
      consider(2 * index + 1, node[1]);
    }
    for (int i = sifted; i < count; ++i) {
      const Link link = scene.tree.branch(closed[i]).link;
      if (is_inner(link) || viewpoint.may_block(pair_of(link))) closed[sifted++] = closed[i];
    }
    count = sifted;
  }

  for (int i = 0; i < count; ++i) outlook.starts[i] = closed[i];
  while (frontier.size() > 0) outlook.starts[count++] = frontier.take_most_exposed();
  outlook.count = count;
  outlook.origins = viewpoint.box();
}

}  // namespace rayface
