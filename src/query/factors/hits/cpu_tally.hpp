#pragma once

#include <span>

#include "backend/cpu/gatherer.hpp"
#include "kernels/cuda/window.hpp"
#include "kernels/tally/factor_tally.hpp"

namespace rayface {

/// Tallies the hits of a run, which starts at `item` of its ray batch.
inline void tally_run(const FactorTally& tally, Side /*emitter*/, const Index<2>& item,
                      std::span<const Side> hits) {
  Gatherer strays([&](Side hit, std::uint32_t rays) { tally.add_strays(hit, rays); });
  Gatherer cells(
      [&](std::uint32_t column, std::uint32_t rays) { tally.add_to_cell(item[0], column, rays); });
  for (std::size_t i = 0; i < hits.size(); ++i) {
    const std::uint32_t column = tally.column(hits[i]);
    if (tally.keys == nullptr) {
      cells.count(column);
    } else {
      tally.note_key(item[0], item[1] + i, column);
    }
    if (tally.is_stray(hits[i], column)) strays.count(hits[i]);
  }
}

}  // namespace rayface
