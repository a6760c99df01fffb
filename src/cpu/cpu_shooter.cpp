#include "cpu/cpu_shooter.hpp"

namespace rayface {

void tally_run(const CountTally& tally, Side emitter, const Index<2>& item,
               std::span<const Side> hits) {
  // Hits gather here first, so that threads seldom contend for a much-hit face's counter.
  struct Pending {
    Side hit = kNoSide;
    std::uint32_t rays = 0;
  };
  std::array<Pending, 64> pending;
  std::uint64_t to_backs = 0;
  std::uint64_t to_nothing = 0;
  for (std::size_t i = 0; i < hits.size(); ++i) {
    const Side hit = hits[i];
    Pending& entry = pending[hit / 2 % pending.size()];
    if (entry.hit != hit) {
      tally.add_received(entry.hit, entry.rays);
      entry = {hit, 0};
    }
    ++entry.rays;
    to_backs += ends_on_back(hit) ? 1 : 0;
    to_nothing += hit == kNoSide ? 1 : 0;
    tally.record(item[0], item[1] + i, hit);
  }
  for (const Pending& entry : pending) tally.add_received(entry.hit, entry.rays);
  tally.add_sent(emitter, to_backs, to_nothing);
}

}  // namespace rayface
