// The solver's matrix. A row's columns are scattered, so reading the vector would cost far more
// than reading the matrix. Columns are therefore split into *tiles* that fit the nearest cache, and
// rows into *segments* that each lie in one tile. Segments of one tile and of like length form a
// *slice*, as in sliced ELLPACK, whose entries are interleaved so that neighbouring threads read
// neighbouring bytes.
//
// Segments depend on the matrix alone, which fixes the order of every sum on every back end.
#pragma once

#include "backend/executor.hpp"
#include "solve/channels.hpp"

namespace rayface {
class HostExecutor;
class CudaExecutor;
}  // namespace rayface

namespace rayface::solve {

/// So many columns of the vector fill the 48 KiB of shared memory that every card gives a block.
inline constexpr std::uint32_t kTileColumns = 4096;
inline constexpr std::uint32_t kLongestSegment = 256;

/// The segments in a slice: one for each thread of a block.
template <Executor E>
inline constexpr std::uint32_t kSliceWidth = E::kOnHost ? 1 : 512;

/// An exchange area, and its column within the tile.
struct alignas(8) TileEntry {
  std::uint32_t column;
  float area;
};

/// One place in a slice. A spare one has no length.
struct alignas(8) Lane {
  std::uint32_t segment, length;
};

/// It fills a sector of the card's cache, which can then be written without being read.
struct alignas(32) SegmentSum {
  Channels sum;
  double padding;
};

/// The matrix as steps see it.
struct Tiles {
  const TileEntry* entries;
  const Lane* lanes;
  /// For each slice, its tile, and where its entries start, in units of its width.
  const std::uint32_t* tile;
  const std::uint32_t* first_entry;
  /// Segments are numbered by row. For each row its first, with one more for the end.
  const std::uint32_t* first_segment;
  SegmentSum* sums;

  /// Where the first entry of a lane is. The others follow, each `Width` further on.
  template <std::uint32_t Width>
  [[nodiscard]] RF_INLINE std::uint64_t place_of(std::uint64_t lane) const {
    return std::uint64_t{first_entry[lane / Width]} * Width + lane % Width;
  }

  /// Multiplies the segment in a lane by its tile of the vector. Each product is exact.
  template <std::uint32_t Width>
  RF_INLINE void multiply_lane(std::uint64_t index, const Vec3f* vector_tile) const {
    const Lane lane = lanes[index];
    if (lane.length == 0) return;
    const TileEntry* const own = entries + place_of<Width>(index);
    Channels sum{};
#ifdef __CUDA_ARCH__
#pragma unroll 8
#endif
    for (std::uint32_t i = 0; i < lane.length; ++i) {
      const TileEntry entry = own[std::size_t{i} * Width];
      sum = sum + convert<double>(vector_tile[entry.column]) * entry.area;
    }
    sums[lane.segment] = {sum, 0};
  }

  /// A row of the last product.
  [[nodiscard]] RF_INLINE Channels row_sum(std::uint32_t row) const {
    Channels sum{};
    for (std::uint32_t i = first_segment[row]; i < first_segment[row + 1]; ++i) {
      const SegmentSum segment = sums[i];
      sum = sum + segment.sum;
    }
    return sum;
  }
};

struct TiledMatrix {
  std::uint32_t rows = 0;
  Buffer<TileEntry> entries;
  Buffer<Lane> lanes;
  Buffer<std::uint32_t> tile, first_entry, first_segment;
  Buffer<SegmentSum> sums;

  [[nodiscard]] std::uint32_t tiles() const { return rows / kTileColumns + 1; }
  /// A vector must have space for whole tiles.
  [[nodiscard]] std::size_t vector_size() const { return std::size_t{tiles()} * kTileColumns; }
  [[nodiscard]] Tiles view() const {
    return {entries.data(),     lanes.data(),         tile.data(),
            first_entry.data(), first_segment.data(), sums.data()};
  }
};

/// Multiplies every segment by the vector. `Tiles::row_sum` then gives the product.
void multiply(HostExecutor& executor, const TiledMatrix& matrix, const Vec3f* vector);
void multiply(CudaExecutor& executor, const TiledMatrix& matrix, const Vec3f* vector);

}  // namespace rayface::solve
