// Two ways to sort numbered items into sets, each known by its lowest member.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "backend/host_executor.hpp"

namespace rayface::checking {

inline constexpr std::uint32_t kNone = ~0U;

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t size) : parent_(size) {
    std::iota(parent_.begin(), parent_.end(), 0U);
  }

  std::uint32_t find(std::uint32_t item) {
    while (parent_[item] != item) item = parent_[item] = parent_[parent_[item]];
    return item;
  }

  void join(std::uint32_t a, std::uint32_t b) {
    const auto [low, high] = std::minmax({find(a), find(b)});
    parent_[high] = low;
  }

 private:
  std::vector<std::uint32_t> parent_;
};

/// For each of `count` items, the lowest item that equals it. All threads fill one hash table with
/// open addressing, whose slots only ever pass to a lower item of the same value.
template <class Hash, class Equal>
std::vector<std::uint32_t> first_equal(std::size_t count, const Hash& hash, const Equal& equal) {
  HostExecutor executor;
  const auto table = executor.allocate<std::uint32_t>(std::bit_ceil(count + count / 2 + 1));
  fill(executor, table.data(), table.size(), kNone);
  const std::uint32_t mask = table.size() - 1;
  std::vector<std::uint32_t> first(count);
  executor.for_each("enter", count, [&](std::uint32_t item) {
    for (std::uint32_t place = hash(item) & mask;; place = (place + 1) & mask) {
      const std::atomic_ref<std::uint32_t> slot(table.data()[place]);
      std::uint32_t holder = slot.load();
      if (holder == kNone && slot.compare_exchange_strong(holder, item)) holder = item;
      if (holder != item && !equal(holder, item)) continue;
      while (item < holder && !slot.compare_exchange_weak(holder, item)) {
      }
      first[item] = place;
      return;
    }
  });
  executor.for_each("look up", count, [&](std::size_t i) { first[i] = table.data()[first[i]]; });
  return first;
}

}  // namespace rayface::checking
