// Rays from i to j and rays from j to i estimate the same exchange area, A_i F_ij = A_j F_ji.
#pragma once

#include "query/factors/exposure.hpp"
#include "query/factors/maximum.hpp"
#include "query/factors/merge.hpp"
#include "query/factors/sorts.hpp"

namespace rayface::factors {

/// The mirror images of the entries that are pooled.
template <class Executor>
Matrix mirror(Executor& executor, const Matrix& matrix, const Exposure& exposure) {
  auto images = executor.template allocate<Entry>(matrix.entries.size());
  auto image_rows = executor.template allocate<std::uint32_t>(matrix.entries.size());
  const Entry* const entries = matrix.entries.data();
  Entry* const image = images.data();
  std::uint32_t* const image_row = image_rows.data();
  const auto no_row = static_cast<std::uint32_t>(matrix.row_count());
  for_each_entry(executor, "mirror entries", make_strands(executor, matrix),
                 [=] RF_SHARED(std::uint32_t row, std::uint32_t i) {
                   const Entry entry = entries[i];
                   image[i] = {entry.value, row, entry.error};
                   image_row[i] = exposure.is_pooled(row, entry.column) ? entry.column : no_row;
                 });
  return sort_into_rows(executor, std::move(images), std::move(image_rows), no_row);
}

/// Turns hits into exchange areas that are symmetric to the last bit.
template <class Executor>
Matrix pool(Executor& executor, const Matrix& hits, const Exposure& exposure,
            ViewFactorReport& report) {
  const auto bits = zeros<std::uint64_t>(executor, 1);
  const Maximum residual{bits.data()};
  const auto combine = [=] RF_SHARED(std::uint32_t row, const Entry& out, const Entry& in) {
    const std::uint32_t column = out.column;
    if (row < column && exposure.is_pooled(row, column)) {
      residual.offer(
          abs(out.value / exposure.densities[row] - in.value / exposure.densities[column]) /
          max(exposure.areas[row], exposure.areas[column]));
    }
    const Entry both = out + in;
    const double area_per_hit = 1 / exposure.density(row, column);
    return Entry{both.value * area_per_hit, column, static_cast<float>(both.error * area_per_hit)};
  };
  Matrix exchange = merge(executor, hits, mirror(executor, hits, exposure), combine);
  report.reciprocity_residual = residual.read(executor);
  return exchange;
}

}  // namespace rayface::factors
