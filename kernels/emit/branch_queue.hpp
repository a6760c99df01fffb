#pragma once

#include <cstdint>

#include "kernels/geometry/tree.hpp"
#include "kernels/trace/stack.hpp"

namespace rayface {

/// Inner branches, of which the one that most rays enter is taken in constant time: they are
/// chained in buckets, four to each halving of their share.
class BranchQueue {
 public:
  static constexpr std::uint32_t kBuckets = 20;

  /// Apart from the rest, which can then stay in registers.
  struct Memory {
    Array<BranchId, kMaxEntryNodes> branches;
    Array<std::uint8_t, kMaxEntryNodes> next;
    Array<std::uint8_t, kBuckets> first;
  };

  RF_INLINE explicit BranchQueue(Memory& memory) : memory_(memory) {}

  [[nodiscard]] RF_INLINE int size() const { return size_; }

  /// Refuses a branch that too few rays enter for it to be worth opening.
  RF_INLINE bool add(BranchId branch, float share) {
    const auto bits = [](float x) { return bit_cast<std::uint32_t>(x); };
    const std::uint32_t bucket = (bits(1.001F) - bits(share)) >> 21;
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

  RF_INLINE BranchId take_likeliest() {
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

}  // namespace rayface
