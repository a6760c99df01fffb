// An emitter's outlook: a few subtrees that hold all that its rays can hit. All its rays would walk
// the same way from the root down to the emitter, and through the same neighbours that lie behind
// it. That walk is done once here, and the rays start from what is left.
#pragma once

#include "kernels/emit/viewpoint.hpp"
#include "kernels/trace/search.hpp"

namespace rayface {

struct alignas(32) Outlook {
  /// Holds every origin.
  Box origins;
  int count;
  Array<BranchId, kMaxStarts> starts;
};

/// Inner branches, of which the most exposed is taken in constant time: they are chained in
/// buckets, four to each halving of the exposure.
class Frontier {
 public:
  static constexpr std::uint32_t kBuckets = 20;

  /// Apart from the rest, which can then stay in registers.
  struct Memory {
    Array<BranchId, kMaxStarts> branches;
    Array<std::uint8_t, kMaxStarts> next;
    Array<std::uint8_t, kBuckets> first;
  };

  RF_INLINE explicit Frontier(Memory& memory) : memory_(memory) {}

  [[nodiscard]] RF_INLINE int size() const { return size_; }

  /// Refuses a branch that is too little exposed to be worth opening.
  RF_INLINE bool add(BranchId branch, float exposure) {
    const auto bits = [](float x) { return bit_cast<std::uint32_t>(x); };
    const std::uint32_t bucket = (bits(1.001F) - bits(exposure)) >> 21;
    if (bucket >= kBuckets) return false;
    const int place = free_ != kEnd ? free_ : size_;
    if (free_ != kEnd) free_ = memory_.next[place];
    memory_.branches[place] = branch;
    memory_.next[place] = (filled_buckets_ >> bucket & 1U) != 0 ? memory_.first[bucket] : kEnd;
    memory_.first[bucket] = static_cast<std::uint8_t>(place);
    filled_buckets_ |= 1U << bucket;
    ++size_;
    return true;
  }

  RF_INLINE BranchId take_most_exposed() {
    const int bucket = lowest_bit(filled_buckets_);
    const int place = memory_.first[bucket];
    memory_.first[bucket] = memory_.next[place];
    if (memory_.next[place] == kEnd) filled_buckets_ ^= 1U << bucket;
    memory_.next[place] = static_cast<std::uint8_t>(free_);
    free_ = place;
    --size_;
    return memory_.branches[place];
  }

 private:
  static constexpr std::uint8_t kEnd = 0xff;

  Memory& memory_;
  std::uint32_t filled_buckets_ = 0;
  int size_ = 0;
  /// The chain of places that were given up.
  int free_ = kEnd;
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
    if (exposure > 0 && !(is_inner(branch.link) && frontier.add(id, exposure)))
      closed[count++] = id;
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
