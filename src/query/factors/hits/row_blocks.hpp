// Plans a round of rays on the host: which faces shoot in which ray batches, and where their
// tallies go. A row's rays follow from the seed and their number, never from the block that it is
// in.
#pragma once

#include <functional>

#include "query/factors/layout.hpp"
#include "query/sample_table.hpp"

namespace rayface::factors {

/// Some emitters of a row block that shoot equally many rays.
struct RayBatchPlan {
  std::size_t first_emitter, emitters;
  std::uint64_t rays;
  /// As FactorTally has it.
  std::uint32_t replicate;
  std::uint64_t seed;
};

/// Rows that are tallied together.
struct RowBlock {
  /// In ascending order of their rays.
  std::vector<std::uint32_t> rows;
  /// Where each row's keys start, with one more for the end. Empty if the rows count in cells.
  std::vector<std::uint32_t> key_starts;
  /// In the order of their replicates.
  std::vector<RayBatchPlan> ray_batches;
  /// For each emitter of each ray batch, its side and its FactorTally::places.
  std::vector<Emitter> sides;
  std::vector<std::uint32_t> places;
};

/// The rays of one replicate, out of a row's.
[[nodiscard]] inline std::uint64_t rays_in_replicate(std::uint64_t rays, std::uint32_t replicate) {
  return (rays + kReplicates - 1 - replicate) / kReplicates;
}

/// A row with more rays counts them in cells, which take time for each column and replicate. Keys
/// take time for each ray.
[[nodiscard]] std::uint64_t most_rays_in_keys(const Layout& layout);

/// Plans `rays[row]` rays for each row, in blocks of at most `capacity` keys or a quarter as many
/// cells, or of one row. Only `faces` shoot, which must be all unless every row counts in cells.
void for_each_block(const Layout& layout, std::span<const std::uint64_t> rays, std::uint64_t seed,
                    std::size_t capacity, const std::function<void(const RowBlock&)>& run,
                    const FaceRange& faces = {});

/// A table for `Samples` in which sample i belongs to replicate i % kReplicates. Each replicate is
/// scrambled on its own, and all are in the order of their directions, so the whole is too.
/// It holds at most one tile.
[[nodiscard]] std::vector<Sample> make_interleaved_table(std::uint64_t rays, std::uint64_t seed);

}  // namespace rayface::factors
