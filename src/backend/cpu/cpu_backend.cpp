#include "backend/cpu/cpu_backend.hpp"

#include "backend/cpu/gatherer.hpp"

namespace rayface {

void tally_run(const CountTally& tally, Side emitter, const Index<2>& item,
               std::span<const Side> hits) {
  Gatherer received([&](Side hit, std::uint32_t rays) { tally.add_received(hit, rays); });
  std::uint64_t to_backs = 0;
  std::uint64_t to_nothing = 0;
  for (std::size_t i = 0; i < hits.size(); ++i) {
    const Side hit = hits[i];
    received.count(hit);
    to_backs += ends_on_back(hit) ? 1 : 0;
    to_nothing += hit == kNoSide ? 1 : 0;
    tally.record(item[0], item[1] + i, hit);
  }
  tally.add_sent(emitter, to_backs, to_nothing);
}

}  // namespace rayface
