#pragma once

#include <span>

#include "backend/cpu/tally.hpp"
#include "kernels/tally/factor_tally.hpp"

namespace rayface {

inline void tally_run(const FactorTally& tally, const RayBatch& /*batch*/, const TracedRun& run) {
  const Index<2> item = run.item;
  const std::span hits = run.hits;
  CounterCache strays(
      [&](std::uint32_t hit, std::uint32_t rays) { tally.add_strays(Side{hit}, rays); });
  CounterCache cells(
      [&](std::uint32_t column, std::uint32_t rays) { tally.add_to_cell(item[0], column, rays); });
  for (std::size_t i = 0; i < hits.size(); ++i) {
    const std::uint32_t column = tally.column(hits[i]);
    if (tally.keys == nullptr) {
      cells.count(column);
    } else {
      tally.note_key(item[0], item[1] + i, column);
    }
    if (tally.is_stray(hits[i], column)) strays.count(ordinal(hits[i]));
  }
}

}  // namespace rayface
