// Rays from i to j and rays from j to i estimate the same exchange area, A_i F_ij = A_j F_ji.
#pragma once

#include "query/factors/estimate.hpp"
#include "query/factors/layout.hpp"
#include "query/factors/sparse/merge.hpp"
#include "query/factors/sparse/sorts.hpp"

namespace rayface::factors {

/// How large each surface is and how densely it has shot, as steps see it.
struct RayDensity {
  /// As `scaled_areas` has them.
  const double* areas;
  /// Rays over area.
  const double* densities;
  /// An entry is pooled with its mirror image.
  Symmetry symmetry;

  /// The hits on an entry and its mirror image, over this, estimate its exchange area.
  [[nodiscard]] RF_INLINE double of_entry(std::uint32_t row, std::uint32_t column) const {
    return symmetry.has_mirror(row, column) ? densities[row] + densities[column] : densities[row];
  }
};

struct RayDensityBuffers {
  Buffer<double> areas, densities;
  Buffer<std::uint8_t> mutual;

  [[nodiscard]] RayDensity view() const {
    return {areas.data(), densities.data(), {mutual.data()}};
  }
};

/// For `rays[row]` rays from each row.
template <Executor E>
RayDensityBuffers make_ray_density(E& executor, const Layout& layout,
                                   std::span<const std::uint64_t> rays) {
  RayDensityBuffers buffers{scaled_areas(executor, layout.open_areas.view()),
                            executor.template allocate<double>(layout.size()),
                            layout.reciprocal ? upload(executor, layout.mutual)
                                              : zeros<std::uint8_t>(executor, layout.columns())};
  const auto shared_rays = executor.share(rays);
  const std::uint64_t* const row_rays = shared_rays.data();
  const double* const areas = buffers.areas.data();
  double* const densities = buffers.densities.data();
  executor.for_each("ray densities", layout.size(), [=] RF_SHARED(std::uint32_t row) {
    densities[row] = row_rays[row] > 0 ? static_cast<double>(row_rays[row]) / areas[row] : 0;
  });
  return buffers;
}

/// The mirror images of the entries that have one.
template <Executor E>
Matrix mirror(E& executor, const Matrix& matrix, const RayDensity& ray_density) {
  auto images = executor.template allocate<Entry>(matrix.entries.size());
  auto image_rows = executor.template allocate<std::uint32_t>(matrix.entries.size());
  const Entry* const entries = matrix.entries.data();
  Entry* const image = images.data();
  std::uint32_t* const image_row = image_rows.data();
  const auto no_row = static_cast<std::uint32_t>(matrix.row_count());
  for_each_entry(executor, "mirror entries", make_chunks(executor, matrix),
                 [=] RF_SHARED(std::uint32_t row, std::uint32_t i) {
                   const Entry entry = entries[i];
                   image[i] = {entry.value, row, entry.error};
                   image_row[i] =
                       ray_density.symmetry.has_mirror(row, entry.column) ? entry.column : no_row;
                 });
  return sort_into_rows(executor, std::move(images), std::move(image_rows), no_row);
}

/// Turns hits into exchange areas that are symmetric to the last bit.
template <Executor E>
Matrix pool(E& executor, const Matrix& hits, const RayDensity& ray_density,
            ViewFactorReport& report) {
  const auto bits = zeros<std::uint64_t>(executor, 1);
  const Maximum residual{bits.data()};
  const auto combine = [=] RF_SHARED(std::uint32_t row, const Entry& out, const Entry& in) {
    const std::uint32_t column = out.column;
    if (row < column && ray_density.symmetry.has_mirror(row, column)) {
      residual.offer(
          abs(out.value / ray_density.densities[row] - in.value / ray_density.densities[column]) /
          max(ray_density.areas[row], ray_density.areas[column]));
    }
    const Entry both = out + in;
    const double area_per_hit = 1 / ray_density.of_entry(row, column);
    return Entry{both.value * area_per_hit, column, static_cast<float>(both.error * area_per_hit)};
  };
  Matrix exchange = merge(executor, hits, mirror(executor, hits, ray_density), combine);
  report.reciprocity_residual = residual.read(executor);
  return exchange;
}

/// The estimate from the hits of `rays[row]` rays. Those of a raw matrix stay numbers of hits.
template <Executor E>
Estimate to_estimate(E& executor, Matrix hits, std::vector<std::uint64_t> rays,
                     const Layout& layout, ViewFactorReport& report) {
  RayDensityBuffers density = make_ray_density(executor, layout, rays);
  const bool raw = !layout.reciprocal;
  if (!raw) hits = pool(executor, hits, density.view(), report);

  auto resolutions = executor.template allocate<double>(layout.size());
  double* const resolution = resolutions.data();
  double* const totals = density.areas.data();
  const double* const densities = density.densities.data();
  executor.for_each("describe rows", layout.size(), [=] RF_SHARED(std::uint32_t row) {
    const double row_rays = ::rint(totals[row] * densities[row]);
    resolution[row] = 1 / max(row_rays, 1.0);
    if (raw) totals[row] = row_rays;
  });
  return {std::move(hits),        std::move(density.areas),
          std::move(resolutions), std::move(density.mutual),
          std::move(rays),        upload(executor, layout.open_shares)};
}

}  // namespace rayface::factors
