// How a CPU thread adds its hits to a tally.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "kernels/cuda/window.hpp"
#include "kernels/emit/ray_batch.hpp"
#include "kernels/tally/count_tally.hpp"

namespace rayface {

/// Consecutive rays of one emitter: the place of the first in its batch, and where each ended.
struct TracedRun {
  Emitter emitter;
  Index<2> item;
  std::span<const Side> hits;
};

/// What records the hits of a batch on the CPU. Threads call it side by side.
template <class T>
concept RunTally = requires(const T tally, const RayBatch batch, const TracedRun run) {
  tally_run(tally, batch, run);
};

/// Counts values and hands them to `add(value, count)` in bulk, so that threads seldom contend for
/// a much-hit counter.
template <class Add>
class CounterCache {
 public:
  explicit CounterCache(Add add) : add_(add) {}
  CounterCache(const CounterCache&) = delete;
  CounterCache& operator=(const CounterCache&) = delete;
  ~CounterCache() {
    for (const Pending& entry : pending_) hand_on(entry);
  }

  void count(std::uint32_t value) {
    Pending& entry = pending_[value % pending_.size()];
    if (entry.value != value) {
      hand_on(entry);
      entry = {value, 0};
    }
    ++entry.count;
  }

 private:
  struct Pending {
    std::uint32_t value = 0, count = 0;
  };

  void hand_on(const Pending& entry) const {
    if (entry.count > 0) add_(entry.value, entry.count);
  }

  Add add_;
  std::array<Pending, 128> pending_;
};

inline void tally_run(const CountTally& tally, const RayBatch& /*batch*/, const TracedRun& run) {
  CounterCache received(
      [&](std::uint32_t hit, std::uint32_t rays) { tally.add_received(Side{hit}, rays); });
  std::uint64_t to_backs = 0;
  std::uint64_t to_nothing = 0;
  for (std::size_t i = 0; i < run.hits.size(); ++i) {
    const Side hit = run.hits[i];
    received.count(ordinal(hit));
    to_backs += ends_on_back(hit) ? 1 : 0;
    to_nothing += hit == Side::none ? 1 : 0;
    tally.record(run.item[0], run.item[1] + i, hit);
  }
  tally.add_sent(run.emitter, to_backs, to_nothing);
}

}  // namespace rayface
