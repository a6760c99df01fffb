// Turns compressed rows of view factors into a TiledMatrix of exchange areas.
#pragma once

#include "backend/transfer.hpp"
#include "query/factors/sparse/matrix.hpp"
#include "solve/tiled_matrix.hpp"

namespace rayface::solve {

/// In an executor's memory. The arrays mean what those of ViewFactors do.
struct CompressedRows {
  std::uint32_t size;
  const std::uint32_t* starts;
  const std::uint32_t* columns;
  const double* factors;
  const double* areas;

  /// Calls `visit(first entry, length)` for each segment of a row.
  template <class Visit>
  RF_INLINE void for_each_segment(std::uint32_t row, Visit visit) const {
    for (std::uint32_t first = starts[row]; first < starts[row + 1];) {
      const std::uint32_t tile = columns[first] / kTileColumns;
      const std::uint32_t end = factors::partition_point(
          first, first + min(starts[row + 1] - first, kLongestSegment),
          [&](std::uint32_t i) { return columns[i] / kTileColumns == tile; });
      visit(first, end - first);
      first = end;
    }
  }
};

struct Segment {
  std::uint32_t row, first, length;
};

/// All segments by row, and their order by tile and then by falling length.
struct Segments {
  Buffer<Segment> all;
  Buffer<std::uint32_t> order;
  /// What they are sorted by. The upper half is the tile.
  Buffer<std::uint64_t> keys;
};

template <Executor E>
Segments find_segments(E& executor, const CompressedRows& rows, std::uint32_t* first_segment) {
  executor.for_each("count segments", rows.size, [=] RF_SHARED(std::uint32_t row) {
    std::uint32_t count = 0;
    rows.for_each_segment(row, [&](std::uint32_t, std::uint32_t) { ++count; });
    first_segment[row] = count;
  });
  const std::uint32_t count = sizes_to_starts(executor, first_segment, rows.size);
  Segments segments{executor.template allocate<Segment>(count),
                    executor.template allocate<std::uint32_t>(count),
                    executor.template allocate<std::uint64_t>(count)};
  Segment* const all = segments.all.data();
  std::uint32_t* const order = segments.order.data();
  std::uint64_t* const keys = segments.keys.data();
  executor.for_each("list segments", rows.size, [=] RF_SHARED(std::uint32_t row) {
    std::uint32_t next = first_segment[row];
    rows.for_each_segment(row, [&](std::uint32_t first, std::uint32_t length) {
      all[next] = {row, first, length};
      keys[next] = std::uint64_t{rows.columns[first] / kTileColumns} << 32 | ~length;
      order[next] = next;
      ++next;
    });
  });
  executor.sort_by_key(keys, order, count);
  return segments;
}

/// Gives each segment a lane, and each slice space for its longest.
template <Executor E>
void slice_segments(E& executor, const Segments& segments, TiledMatrix& matrix) {
  constexpr std::uint32_t kWidth = kSliceWidth<E>;
  const auto count = static_cast<std::uint32_t>(segments.all.size());
  const std::uint64_t* const keys = segments.keys.data();
  const auto scratch = executor.template allocate<std::uint32_t>(2 * matrix.tiles() + 1);
  std::uint32_t* const tile_starts = scratch.data();
  std::uint32_t* const first_slice = tile_starts + matrix.tiles();
  executor.for_each("count slices", matrix.tiles(), [=] RF_SHARED(std::uint32_t tile) {
    const auto start_of = [&](std::uint32_t wanted) {
      return factors::partition_point(0, count,
                                      [&](std::uint32_t i) { return keys[i] >> 32 < wanted; });
    };
    tile_starts[tile] = start_of(tile);
    first_slice[tile] = (start_of(tile + 1) - tile_starts[tile] + kWidth - 1) / kWidth;
  });
  const std::size_t slices = sizes_to_starts(executor, first_slice, matrix.tiles());

  matrix.lanes = zeros<Lane>(executor, slices * kWidth);
  matrix.tile = executor.template allocate<std::uint32_t>(slices);
  matrix.first_entry = executor.template allocate<std::uint32_t>(slices + 1);
  Lane* const lanes = matrix.lanes.data();
  std::uint32_t* const tiles = matrix.tile.data();
  std::uint32_t* const depths = matrix.first_entry.data();
  const std::uint32_t* const order = segments.order.data();
  executor.for_each("fill lanes", count, [=] RF_SHARED(std::uint32_t i) {
    const auto tile = static_cast<std::uint32_t>(keys[i] >> 32);
    const std::uint32_t length = ~static_cast<std::uint32_t>(keys[i]);
    const std::uint64_t lane = std::uint64_t{first_slice[tile]} * kWidth + (i - tile_starts[tile]);
    lanes[lane] = {order[i], length};
    if (lane % kWidth != 0) return;
    tiles[lane / kWidth] = tile;
    depths[lane / kWidth] = length;
  });
  const std::size_t depth = sizes_to_starts(executor, depths, slices);
  matrix.entries = executor.template allocate<TileEntry>(depth * kWidth);
}

template <Executor E>
TiledMatrix make_tiled_matrix(E& executor, const CompressedRows& rows) {
  constexpr std::uint32_t kWidth = kSliceWidth<E>;
  TiledMatrix matrix;
  matrix.rows = rows.size;
  matrix.first_segment = executor.template allocate<std::uint32_t>(rows.size + 1);
  const Segments segments = find_segments(executor, rows, matrix.first_segment.data());
  slice_segments(executor, segments, matrix);
  matrix.sums = executor.template allocate<SegmentSum>(segments.all.size());

  const Segment* const all = segments.all.data();
  const Tiles tiles = matrix.view();
  TileEntry* const entries = matrix.entries.data();
  executor.for_each("copy entries", matrix.lanes.size(), [=] RF_SHARED(std::uint64_t lane) {
    if (tiles.lanes[lane].length == 0) return;
    const Segment segment = all[tiles.lanes[lane].segment];
    TileEntry* const own = entries + tiles.place_of<kWidth>(lane);
    for (std::size_t i = 0; i < segment.length; ++i) {
      const double area = rows.factors[segment.first + i] * rows.areas[segment.row];
      own[i * kWidth] = {rows.columns[segment.first + i] % kTileColumns, static_cast<float>(area)};
    }
  });
  return matrix;
}

}  // namespace rayface::solve
