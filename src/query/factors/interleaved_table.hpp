#pragma once

#include "query/factors/batches.hpp"
#include "query/sample_table.hpp"

namespace rayface::factors {

/// A table for `Samples` in which sample i belongs to replicate i % kReplicates. Each replicate is
/// scrambled on its own, and all are in the order of their directions, so the whole is too.
/// It holds at most one tile.
[[nodiscard]] inline std::vector<Sample> make_interleaved_table(std::uint64_t rays,
                                                                std::uint64_t seed) {
  std::vector<Sample> table(rays);
  for (std::uint32_t replicate = 0; replicate < kReplicates; ++replicate) {
    const std::vector<Sample> part =
        make_sample_table(rays_in_replicate(rays, replicate), hash(seed, replicate));
    for (std::size_t i = 0; i < part.size(); ++i) table[i * kReplicates + replicate] = part[i];
  }
  return table;
}

}  // namespace rayface::factors
