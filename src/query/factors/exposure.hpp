#pragma once

#include <algorithm>
#include <cmath>

#include "backend/transfer.hpp"
#include "query/factors/layout.hpp"
#include "query/factors/matrix.hpp"

namespace rayface::factors {

/// How large each surface is and how densely it has shot, as steps see it.
struct Exposure {
  /// In a unit near the largest, so that errors stay within the range of float.
  const double* areas;
  /// Rays over area.
  const double* densities;
  const std::uint8_t* mutual;

  /// Whether the matrix has both this entry and its mirror image, which estimate one exchange.
  [[nodiscard]] RF_INLINE bool is_pooled(std::uint32_t row, std::uint32_t column) const {
    return row != column && mutual[row] != 0 && mutual[column] != 0;
  }

  /// The hits on an entry and its mirror image, over this, estimate its exchange area.
  [[nodiscard]] RF_INLINE double density(std::uint32_t row, std::uint32_t column) const {
    return is_pooled(row, column) ? densities[row] + densities[column] : densities[row];
  }
};

struct ExposureBuffers {
  Buffer<double> areas, densities;
  Buffer<std::uint8_t> mutual;

  [[nodiscard]] Exposure view() const { return {areas.data(), densities.data(), mutual.data()}; }
};

/// For `rays[row]` rays from each row. With `raw`, nothing is pooled.
template <class Executor>
ExposureBuffers make_exposure(Executor& executor, const Layout& layout,
                              const std::vector<std::uint64_t>& rays, bool raw) {
  ExposureBuffers buffers{
      upload(executor, layout.areas.view()), executor.template allocate<double>(layout.size()),
      raw ? zeros<std::uint8_t>(executor, layout.columns()) : upload(executor, layout.mutual)};
  const auto shared_rays = executor.share(std::span(rays));
  const std::uint64_t* const row_rays = shared_rays.data();
  double* const areas = buffers.areas.data();
  double* const densities = buffers.densities.data();
  int exponent = 0;
  std::frexp(std::ranges::max(layout.areas.view()), &exponent);
  const double scale = std::ldexp(1.0, -exponent);
  executor.for_each("ray densities", layout.size(), [=] RF_SHARED(std::uint32_t row) {
    areas[row] *= scale;
    densities[row] = row_rays[row] > 0 ? static_cast<double>(row_rays[row]) / areas[row] : 0;
  });
  return buffers;
}

}  // namespace rayface::factors
