#include "backend/cpu/cpu_backend.hpp"
#include "solve/tiled_enclosure.hpp"

namespace rayface::solve {

void multiply(HostExecutor& executor, const TiledMatrix& matrix, const Vec3f* vector) {
  const Tiles tiles = matrix.view();
  executor.for_each("multiply segments", matrix.lanes.size(), [=](std::size_t lane) {
    tiles.multiply_lane<1>(lane, vector + std::size_t{tiles.tile[lane]} * kTileColumns);
  });
}

std::unique_ptr<Enclosure> enclose(CpuBackend& backend, const factors::FactorRows& rows,
                                   std::span<const double> areas) {
  return enclose_rows<HostExecutor>(backend, rows, areas);
}

std::unique_ptr<Enclosure> enclose(CpuBackend& backend, const ViewFactors& matrix) {
  return enclose_matrix<HostExecutor>(backend, matrix);
}

}  // namespace rayface::solve
