#include "backend/cuda/cuda_backend.cuh"
#include "solve/tiled_enclosure.hpp"

namespace rayface::solve {
namespace {

constexpr std::uint32_t kWidth = kSliceWidth<CudaExecutor>;
/// A slice with shorter segments than this would not repay copying its tile.
constexpr std::uint32_t kWorthCopying = 6;

/// Each block multiplies one slice, by a copy of its tile in shared memory.
__global__ void __launch_bounds__(kWidth)
    multiply_kernel(const Window<1> window, const Tiles tiles, const Vec3f* const vector) {
  constexpr std::uint32_t kWords = kTileColumns * sizeof(Vec3f) / sizeof(float4);
  __shared__ float4 copy[kWords];
  const Index<1> lane = window.item();
  if (!window.contains(lane)) return;
  const std::uint64_t slice = lane[0] / kWidth;
  const Vec3f* const tile = vector + std::size_t{tiles.tile[slice]} * kTileColumns;
  if (tiles.first_entry[slice + 1] - tiles.first_entry[slice] < kWorthCopying) {
    return tiles.multiply_lane<kWidth>(lane[0], tile);
  }
#pragma unroll
  for (std::uint32_t i = 0; i < kWords; i += kWidth) {
    copy[i + threadIdx.x] = reinterpret_cast<const float4*>(tile)[i + threadIdx.x];
  }
  __syncthreads();
  tiles.multiply_lane<kWidth>(lane[0], reinterpret_cast<const Vec3f*>(copy));
}

}  // namespace

void multiply(CudaExecutor& executor, const TiledMatrix& matrix, const Vec3f* vector) {
  const Kernel kernel{"multiply segments", multiply_kernel};
  const Plan<1> plan = executor.plan(kernel, {matrix.lanes.size()}, Block{kWidth});
  for (auto next = plan.next({}); next; next = plan.next(next)) {
    executor.launch(kernel, *next, matrix.view(), vector);
  }
}

std::unique_ptr<Enclosure> enclose(CudaBackend& backend, const factors::FactorRows& rows,
                                   std::span<const double> areas) {
  return enclose_rows<CudaExecutor>(backend, rows, areas);
}

std::unique_ptr<Enclosure> enclose(CudaBackend& backend, const ViewFactors& matrix) {
  return enclose_matrix<CudaExecutor>(backend, matrix);
}

}  // namespace rayface::solve
