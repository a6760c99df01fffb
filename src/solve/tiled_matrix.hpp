// The solver's matrix. A row's columns are scattered, so reading the vector would cost far more
// than reading the matrix. Columns are therefore split into *tiles* that fit the nearest cache, and
// rows into *segments* that each lie in one tile. Segments of one tile and of like length form a
// *bundle*, whose entries are interleaved so that neighbouring threads read neighbouring bytes.
//
// Segments depend on the matrix alone, which fixes the order of every sum on every back end.
#pragma once

#include "backend/buffer.hpp"
#include "solve/channels.hpp"

namespace rayface {
class HostExecutor;
class CudaExecutor;
}  // namespace rayface

namespace rayface::solve {

/// So many columns of the vector fill the 48 KiB of shared memory that every card gives a block.
inline constexpr std::uint32_t kTileColumns = 4096;
inline constexpr std::uint32_t kLongestSegment = 256;

/// The segments in a bundle: one for each thread of a block.
template <class Executor>
inline constexpr std::uint32_t kBundleWidth = Executor::kOnHost ? 1 : 512;

/// An exchange area, and its column within the tile.
struct alignas(8) Link {
  std::uint32_t column;
  float area;
};

/// One place in a bundle. A spare one has no length.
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
  const Link* links;
  const Lane* lanes;
  /// For each bundle, its tile, and where its links start, in units of its width.
  const std::uint32_t* tile;
  const std::uint32_t* first_link;
  /// Segments are numbered by row. For each row its first, with one more for the end.
  const std::uint32_t* first_segment;
  SegmentSum* sums;

  /// Where the first link of a lane is. The others follow, each `Width` further on.
  template <std::uint32_t Width>
  [[nodiscard]] RF_INLINE std::uint64_t place_of(std::uint64_t lane) const {
    return std::uint64_t{first_link[lane / Width]} * Width + lane % Width;
  }

  /// Multiplies the segment in a lane by its tile of the vector. Each product is exact.
  template <std::uint32_t Width>
  RF_INLINE void multiply_lane(std::uint64_t index, const Vec3f* vector_tile) const {
    const Lane lane = lanes[index];
    if (lane.length == 0) return;
    const Link* const own = links + place_of<Width>(index);
    Channels sum{};
#ifdef __CUDA_ARCH__
#pragma unroll 8
#endif
    for (std::uint32_t i = 0; i < lane.length; ++i) {
      const Link link = own[std::size_t{i} * Width];
      sum = sum + convert<double>(vector_tile[link.column]) * link.area;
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
  Buffer<Link> links;
  Buffer<Lane> lanes;
  Buffer<std::uint32_t> tile, first_link, first_segment;
  Buffer<SegmentSum> sums;

  [[nodiscard]] std::uint32_t tiles() const { return rows / kTileColumns + 1; }
  /// A vector must have room for whole tiles.
  [[nodiscard]] std::size_t vector_size() const { return std::size_t{tiles()} * kTileColumns; }
  [[nodiscard]] Tiles view() const {
    return {links.data(),      lanes.data(),         tile.data(),
            first_link.data(), first_segment.data(), sums.data()};
  }
};

/// Multiplies every segment by the vector. `Tiles::row_sum` then gives the product.
void multiply(HostExecutor& executor, const TiledMatrix& matrix, const Vec3f* vector);
void multiply(CudaExecutor& executor, const TiledMatrix& matrix, const Vec3f* vector);

}  // namespace rayface::solve
