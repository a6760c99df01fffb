// An emitter's entry nodes: a few subtrees that hold all that its rays can hit. All its rays would
// walk the same way from the root down to the emitter, and through the same neighbours that lie
// behind it. That walk is done once here, and the rays start from what is left.
#pragma once

#include <cfloat>

#include "kernels/emit/branch_queue.hpp"
#include "kernels/emit/ray_batch.hpp"
#include "kernels/trace/search.hpp"

namespace rayface {

struct alignas(32) EntryNodes {
  /// Holds every origin.
  Box origins;
  int count;
  Array<BranchId, kMaxEntryNodes> branches;
};

/// Bounds on where an emitter's rays start and go.
class EmitterBounds {
 public:
  RF_INLINE EmitterBounds(const Faces& faces, const Emitters& emitters, Emitter emitter)
      : faces_(faces),
        emitters_(emitters),
        emitter_(emitter),
        area_(emitters.area[emitters.entry(emitter)]) {
    const Facet base(faces,
                     emitters.source(emitter, emitters.first_piece[emitters.entry(emitter)]));
    point_ = base.triangle.a;
    normal_ = base.normal;
    float epsilon = 0;
    emitters.for_each_source(emitter, [&](TriangleSide source) {
      const Facet facet(faces, source);
      box_ = merge(box_, bounds(facet.triangle));
      epsilon = max(epsilon, facet.epsilon);
      sag_ = max(sag_, -smallest(base.heights_of(facet)));
      tilt_ = max(tilt_, length(facet.normal - normal_));
      ++triangles_;
    });
    box_ = box_.widened(epsilon);
    // A ray starts an epsilon low, and may run that far backwards at its least cosine.
    sag_ += 3 * epsilon;
    offset_ = epsilon / kMinCosine;
  }

  [[nodiscard]] RF_INLINE const Box& box() const { return box_; }

  /// A rough share of the rays that enter a branch. It is 0 only if none can end there.
  [[nodiscard]] RF_INLINE float share_entering(const Branch& branch) const {
    const Vec3f half = branch.half();
    const float top = dot(branch.centre - point_, normal_) + dot(half, abs(normal_));
    // Measured along one axis, the gap to the emitter is too short; along all three, too long.
    const Vec3f apart = abs(branch.centre - box_.centre());
    const Vec3f reach = half + box_.size() * 0.5F;
    const float gap = max(largest(apart - reach), 0.0F);
    const float farthest = dot(apart + reach, splat(1.0F));
    if (top + sag_ + tilt_ * (farthest + offset_) < 0.9F * kMinCosine * gap) return 0;

    // The weights are fitted to indoor and city scenes.
    const float size = half.x * (half.y + half.z) + half.y * half.z;
    const float height = max(top, 0.0F) + sag_;
    const float whole = (size + 5 * gap * gap + area_ / 8) * (height + 10 * gap);
    return max(size * height * rough_inverse(whole), FLT_MIN);
  }

  /// False only if no ray can end on a pair.
  [[nodiscard]] RF_INLINE bool may_block(std::uint32_t pair) const {
    if (triangles_ > kMaxTrianglesCompared) return true;
    const std::uint32_t end = 2 * pair + faces_.pairs[pair].size();
    bool blocks = false;
    emitters_.for_each_source(emitter_, [&](TriangleSide source) {
      for (std::uint32_t other = 2 * pair; other < end && !blocks; ++other) {
        blocks =
            other != index_of(source) && rayface::may_block(faces_, source, other, emitters_.open);
      }
    });
    return blocks;
  }

 private:
  /// Emitters on more triangles than this keep all leaves, rather than compare each with each.
  static constexpr std::uint32_t kMaxTrianglesCompared = 4;

  const Faces& faces_;
  const Emitters& emitters_;
  Emitter emitter_;
  std::uint32_t triangles_ = 0;
  float area_;
  Box box_ = Box::empty();
  /// The first triangle's plane, and how far the others sink below it and turn from it.
  Vec3f point_{}, normal_{};
  float sag_ = 0, tilt_ = 0;
  float offset_ = 0;
};

/// The steps of the search for an emitter's entry nodes that so many of its rays repay.
RF_INLINE int entry_steps_for(std::uint64_t rays) {
  constexpr int kMaxSteps = 144;
  return static_cast<int>(min<std::uint64_t>(min(2 * rays, 32 + rays / 4), kMaxSteps));
}

/// Starts from the root, and up to `steps` times opens the subtree that most rays enter.
RF_INLINE void find_entry_nodes(const RayBatch& batch, Emitter emitter, int steps,
                                EntryNodes& entry) {
  const Tree& tree = batch.scene.tree;
  const EmitterBounds bounds(batch.scene.faces, batch.emitters, emitter);
  BranchQueue::Memory memory;
  BranchQueue open(memory);
  Array<BranchId, kMaxEntryNodes> closed;
  int count = 0;
  const auto consider = [&](BranchId id, const Branch& branch) {
    const float share = bounds.share_entering(branch);
    if (share > 0 && !(is_inner(branch.link) && open.add(id, share))) closed[count++] = id;
  };
  consider(kRootBranch, tree.root);

  // Leaves are sifted in bulk, which keeps the threads of a warp in step, and that frees places.
  int sifted = 0;
  for (int round = 0; round < 3; ++round) {
    for (; steps > 0 && open.size() > 0 && open.size() + count < kMaxEntryNodes; --steps) {
      const auto index = static_cast<BranchId>(tree.branch(open.take_likeliest()).link);
      const Node node = tree.nodes[index];
      consider(2 * index, node[0]);
      consider(2 * index + 1, node[1]);
    }
    for (int i = sifted; i < count; ++i) {
      const Link link = tree.branch(closed[i]).link;
      if (is_inner(link) || bounds.may_block(pair_of(link))) closed[sifted++] = closed[i];
    }
    count = sifted;
  }

  for (int i = 0; i < count; ++i) entry.branches[i] = closed[i];
  while (open.size() > 0) entry.branches[count++] = open.take_likeliest();
  entry.count = count;
  entry.origins = bounds.box();
}

}  // namespace rayface
