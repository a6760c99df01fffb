// How a thread finds its item. The planner's tests run this same code on the host.
#pragma once

#include <cstdint>

#include "kernels/math/portable.hpp"

namespace rayface {

/// The size of a domain of 1, 2 or 3 dimensions, or an item's place in it.
template <int Rank>
using Index = Array<std::uint64_t, Rank>;

/// The shape of a block of threads, or a thread's place in it.
struct Block {
  std::uint32_t x = 1, y = 1, z = 1;

  [[nodiscard]] RF_INLINE std::uint64_t threads() const { return std::uint64_t{x} * y * z; }
};

/// The shape of a grid of blocks, or a block's place in it. There is no z: some cards have none.
struct Grid {
  std::uint32_t x = 1, y = 1;

  [[nodiscard]] RF_INLINE std::uint64_t blocks() const { return std::uint64_t{x} * y; }
};

/// A domain's blocks lie on a sheet of columns and rows, and one launch is a window onto that
/// sheet. A 1-D domain wraps into rows; a 3-D domain stacks its z slices along the rows.
template <int Rank>
struct Window {
  Index<Rank> domain;
  std::uint64_t first_column, first_row;
  /// The blocks in a row of a 1-D domain, or the rows in a z slice of a 3-D one.
  std::uint64_t fold;

  /// It may lie past the domain's edge: ask `contains`.
  [[nodiscard]] RF_INLINE Index<Rank> item(Grid place, Block shape, Block thread) const {
    const std::uint64_t column = first_column + place.x;
    const std::uint64_t row = first_row + place.y;
    if constexpr (Rank == 1) {
      return {(row * fold + column) * shape.x + thread.x};
    } else if constexpr (Rank == 2) {
      return {column * shape.x + thread.x, row * shape.y + thread.y};
    } else {
      return {column * shape.x + thread.x, row % fold * shape.y + thread.y,
              row / fold * shape.z + thread.z};
    }
  }

  [[nodiscard]] RF_INLINE bool contains(const Index<Rank>& item) const {
    bool inside = true;
    for (int axis = 0; axis < Rank; ++axis) inside = inside && item[axis] < domain[axis];
    return inside;
  }

#ifdef __CUDACC__
  /// The calling thread's item.
  [[nodiscard]] __device__ Index<Rank> item() const {
    Grid place{blockIdx.x, blockIdx.y};
    const Block thread{threadIdx.x, threadIdx.y, threadIdx.z};
    // So that a second call works the item out again, rather than hold registers in between.
    pin(place.x);
    pin(place.y);
    return item(place, {blockDim.x, blockDim.y, blockDim.z}, thread);
  }
#endif
};

}  // namespace rayface
