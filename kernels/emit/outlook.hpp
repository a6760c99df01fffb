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

/// A set of branches, from which the most exposed inner one is taken in constant time: they are
/// chained in buckets, four to each halving of the exposure.
class Frontier {
 public:
  static_assert(kMaxStarts <= 64, "a place is a bit of 64");
  static constexpr std::uint32_t kBuckets = 32;

  /// Apart from the rest, which can then stay in registers.
  struct Memory {
    Array<BranchId, kMaxStarts> branches;
    Array<std::uint8_t, kMaxStarts> next;
    Array<std::uint8_t, kBuckets> first;
  };

  RF_INLINE explicit Frontier(Memory& memory) : memory_(memory) {}

  [[nodiscard]] RF_INLINE bool can_open() const {
    return filled_buckets_ != 0 && taken_ != kAllPlaces;
  }

  RF_INLINE void add(BranchId branch, bool inner, float exposure) {
    const int place = lowest_bit(~taken_);
    taken_ |= bit(place);
    memory_.branches[place] = branch;
    const std::uint32_t bucket =
        (bit_cast<std::uint32_t>(1.001F) - bit_cast<std::uint32_t>(exposure)) >> 21;
    if (!inner) {
      new_leaves_ |= bit(place);
    } else if (bucket < kBuckets) {
      memory_.next[place] = (filled_buckets_ >> bucket & 1U) != 0 ? memory_.first[bucket] : kEnd;
      memory_.first[bucket] = static_cast<std::uint8_t>(place);
      filled_buckets_ |= 1U << bucket;
    }
  }

  RF_INLINE BranchId take_most_exposed() {
    const int bucket = lowest_bit(filled_buckets_);
    const int place = memory_.first[bucket];
    memory_.first[bucket] = memory_.next[place];
    if (memory_.next[place] == kEnd) filled_buckets_ ^= 1U << bucket;
    taken_ ^= bit(place);
    return memory_.branches[place];
  }

  /// Drops those of the leaves added since the last call for which `keep(BranchId)` is false.
  template <class Keep>
  RF_INLINE void sift_leaves(Keep keep) {
    for (; new_leaves_ != 0; new_leaves_ &= new_leaves_ - 1) {
      const int place = lowest_bit(new_leaves_);
      if (!keep(memory_.branches[place])) taken_ ^= bit(place);
    }
  }

  /// Returns how many there are.
  RF_INLINE int copy_to(Array<BranchId, kMaxStarts>& out) const {
    int count = 0;
    for (std::uint64_t left = taken_; left != 0; left &= left - 1) {
      out[count++] = memory_.branches[lowest_bit(left)];
    }
    return count;
  }

 private:
  static constexpr std::uint8_t kEnd = 0xff;
  static constexpr std::uint64_t kAllPlaces = ~std::uint64_t{0} >> (64 - kMaxStarts);

  static RF_INLINE std::uint64_t bit(int place) { return std::uint64_t{1} << place; }

  std::uint64_t taken_ = 0, new_leaves_ = 0;
  std::uint32_t filled_buckets_ = 0;
  Memory& memory_;
};

/// Starts from the root, and opens the most exposed subtree up to `steps` times.
RF_INLINE void find_outlook(const SceneView& scene, Side emitter, int steps, Outlook& outlook) {
  const Viewpoint viewpoint(scene.faces, emitter);
  Frontier::Memory memory;
  Frontier frontier(memory);
  const auto consider = [&](BranchId id, const Branch& branch) {
    const float exposure = viewpoint.exposure(branch);
    if (exposure > 0) frontier.add(id, is_inner(branch.link), exposure);
  };
  consider(kRootBranch, scene.tree.root);

  // Leaves are sifted in bulk, which keeps the threads of a warp in step, and that frees places.
  for (int round = 0; round < 3; ++round) {
    for (; steps > 0 && frontier.can_open(); --steps) {
      const auto index =
          static_cast<BranchId>(scene.tree.branch(frontier.take_most_exposed()).link);
      const Node node = scene.tree.nodes[index];
      consider(2 * index, node[0]);
      consider(2 * index + 1, node[1]);
    }
    frontier.sift_leaves(
        [&](BranchId leaf) { return viewpoint.may_block(pair_of(scene.tree.branch(leaf).link)); });
  }
  outlook.origins = viewpoint.box();
  outlook.count = frontier.copy_to(outlook.starts);
}

}  // namespace rayface
