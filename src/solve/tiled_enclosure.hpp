// The Enclosure of either back end.
#pragma once

#include <algorithm>
#include <cmath>

#include "factors/factor_rows.hpp"
#include "solve/conjugate_gradients.hpp"
#include "solve/enclosure.hpp"
#include "solve/tiling.hpp"

namespace rayface::solve {

/// For each row, on the host: its area, and the shares of it that escape and that meet backs.
struct Margins {
  std::span<const double> areas, escaped, backs;
};

template <class Executor>
class TiledEnclosure final : public Enclosure {
 public:
  /// `rows.areas` is filled in here.
  TiledEnclosure(Executor& executor, CompressedRows rows, const Margins& margins)
      : executor_(executor) {
    // In a unit near the largest, so that exchange areas stay within the range of float.
    int exponent = 0;
    std::frexp(std::ranges::max(margins.areas), &exponent);
    std::vector<double> areas(margins.areas.begin(), margins.areas.end());
    for (double& area : areas) area = std::ldexp(area, -exponent);
    const auto shared_areas = executor.share(std::span<const double>(areas));
    rows.areas = shared_areas.data();
    matrix_ = make_tiled_matrix(executor, rows);
    entries = read_back(executor, rows.starts + rows.size);

    // Taken from the rounded matrix, so that uniform light is gathered without error.
    const std::vector<Channels> sums = gather(std::vector(rows.size, splat(1.0)));
    views.resize(rows.size);
    for (std::size_t row = 0; row < rows.size; ++row) {
      views[row] = {sums[row].x, margins.escaped[row] * areas[row],
                    margins.backs[row] * areas[row]};
    }
  }

  /// The matrix takes floats, so it is given each value's leading bits and then the rest.
  [[nodiscard]] std::vector<Channels> gather(std::span<const Channels> values) const override {
    const auto rests = upload(executor_, values);
    const auto parts = zeros<Vec3f>(executor_, matrix_.vector_size());
    const auto sums = zeros<Channels>(executor_, matrix_.rows);
    Channels* const rest = rests.data();
    Vec3f* const part = parts.data();
    Channels* const sum = sums.data();
    const Tiles tiles = matrix_.view();
    for (int pass = 0; pass < 2; ++pass) {
      executor_.for_each("round values", matrix_.rows, [=] RF_SHARED(std::uint32_t row) {
        part[row] = convert<float>(rest[row]);
      });
      multiply(executor_, matrix_, part);
      executor_.for_each("gather rows", matrix_.rows, [=] RF_SHARED(std::uint32_t row) {
        sum[row] = sum[row] + tiles.row_sum(row);
        // Not in the step that rounds, where GCC 12's vectoriser takes this difference for 0.
        rest[row] = rest[row] - convert<double>(part[row]);
      });
    }
    return download(executor_, sums);
  }

  [[nodiscard]] std::vector<Channels> reflect(std::span<const Channels> gain,
                                              std::span<const Channels> arriving, double goal,
                                              const KeepGoing& keep_going) const override {
    ConjugateGradients solver(executor_, matrix_, gain, arriving);
    for (int steps = 0; keep_going(steps, largest(solver.residual())); ++steps) solver.step(goal);
    return solver.solution();
  }

 private:
  Executor& executor_;
  TiledMatrix matrix_;
};

template <class Executor>
std::unique_ptr<Enclosure> enclose_rows(Executor& executor, const factors::FactorRows& rows,
                                        std::span<const double> areas) {
  const auto size = static_cast<std::uint32_t>(areas.size());
  const std::vector<double> sinks = download(executor, rows.sink_factors);
  const auto sink = [&](Sink which) {
    return std::span(sinks).subspan(static_cast<std::size_t>(which) * size, size);
  };
  return std::make_unique<TiledEnclosure<Executor>>(
      executor,
      CompressedRows{size, rows.starts.data(), rows.columns.data(), rows.factors.data(), nullptr},
      Margins{areas, sink(Sink::escaped), sink(Sink::back)});
}

template <class Executor>
std::unique_ptr<Enclosure> enclose_matrix(Executor& executor, const ViewFactors& matrix) {
  const auto size = static_cast<std::uint32_t>(matrix.size());
  factors::require_indexable(matrix.factors.size(), size);
  const auto starts = upload(
      executor, std::vector<std::uint32_t>(matrix.row_starts.begin(), matrix.row_starts.end()));
  const auto columns = executor.share(matrix.columns.view());
  const auto factors = executor.share(matrix.factors.view());
  return std::make_unique<TiledEnclosure<Executor>>(
      executor, CompressedRows{size, starts.data(), columns.data(), factors.data(), nullptr},
      Margins{matrix.areas, matrix.escaped.factors, matrix.back.factors});
}

}  // namespace rayface::solve
