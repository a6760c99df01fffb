#pragma once

#include "kernels/geometry/side.hpp"

namespace rayface {

/// A row's rays come in this many independent sets. Their spread gives the standard errors.
inline constexpr std::uint32_t kReplicates = 16;

/// The columns that follow those of the surfaces. `unwanted` takes the surfaces not asked for.
enum class Sink : std::uint32_t { escaped, back, unwanted };
inline constexpr std::uint32_t kSinks = 3;

RF_INLINE std::uint32_t sink_column(std::uint32_t surfaces, Sink sink) {
  return surfaces + static_cast<std::uint32_t>(sink);
}

/// Tallies rays by the column of the view-factor matrix in which they end, in one of two ways. A
/// row with few rays notes a key for each, to be sorted. A row with many counts them in cells.
struct FactorTally {
  /// Null if each front is a column, and with `two_sided` each back.
  const std::uint32_t* column_of_side;
  std::uint32_t surfaces;
  bool two_sided;
  /// For each face, the rays that ended on its back and in Sink::back.
  std::uint64_t* received_back;

  /// For each emitter of the ray batch, its first key or the first cell of its row.
  const std::uint32_t* places;
  /// One of the two is null.
  std::uint32_t* keys;
  std::uint64_t* cells;
  /// The replicate that the ray batch belongs to, or kInterleaved if its rays take them in turn.
  std::uint32_t replicate;
  static constexpr std::uint32_t kInterleaved = kReplicates;

  [[nodiscard]] RF_INLINE std::uint32_t column(Side hit) const {
    if (hit == Side::none) return sink_column(surfaces, Sink::escaped);
    if (column_of_side != nullptr) return column_of_side[ordinal(hit)];
    if (two_sided) return ordinal(hit);
    return is_back(hit) ? sink_column(surfaces, Sink::back) : index_of(hit);
  }

  [[nodiscard]] RF_INLINE bool is_stray(Side hit, std::uint32_t in_column) const {
    return in_column == sink_column(surfaces, Sink::back) && is_back(hit);
  }

  RF_INLINE void add_strays(Side hit, std::uint64_t rays) const {
    atomic_add(received_back[index_of(hit)], rays);
  }

  RF_INLINE void add_to_cell(std::uint64_t x, std::uint32_t in_column, std::uint64_t rays) const {
    atomic_add(cells[places[x] + in_column], rays);
  }

  RF_INLINE void note_key(std::uint64_t x, std::uint32_t y, std::uint32_t in_column) const {
    keys[places[x] + y] =
        in_column * kReplicates + (replicate == kInterleaved ? y % kReplicates : replicate);
  }
};

}  // namespace rayface
