// The Enclosure of either back end.
#pragma once

#include <algorithm>
#include <cmath>

#include "query/factors/factor_rows.hpp"
#include "query/factors/footprint.hpp"
#include "solve/conjugate_gradients.hpp"
#include "solve/enclosure.hpp"
#include "solve/tiling.hpp"

namespace rayface::solve {

/// For each row: its area, on the host, and the shares of it that escape and that meet backs, in an
/// executor's memory.
struct Margins {
  std::span<const double> areas;
  const double* escaped;
  const double* backs;
};

/// For each channel, a power of two near the largest value. In that unit, all fit a float.
inline Channels find_unit(const Equations& equations) {
  Channels most = abs(equations.surroundings);
  for (const Channels& source : equations.source) most = upper(most, abs(source));
  const auto unit = [](double value) { return value > 0 ? std::ldexp(1.0, std::ilogb(value)) : 1; };
  return {unit(most.x), unit(most.y), unit(most.z)};
}

template <class Executor>
class TiledEnclosure final : public Enclosure {
 public:
  /// `rows.areas` is filled in here.
  TiledEnclosure(Executor& executor, CompressedRows rows, const Margins& margins)
      : executor_(executor) {
    const Buffer<double> areas = rescale(margins.areas);
    rows.areas = areas.data();
    matrix_ = make_tiled_matrix(executor, rows);
    entries = read_back(executor, rows.starts + rows.size);
    views = download(executor, find_views(areas.data(), margins));
  }

  [[nodiscard]] Values<Channels> irradiance(const Equations& equations, double goal,
                                            const KeepGoing& keep_going) const override {
    const Channels unit = find_unit(equations);
    const Channels surroundings = over(equations.surroundings, unit);
    const auto shared_views = executor_.share(std::span(views));
    const View* const view = shared_views.data();
    const bool backs_are_black = equations.backs_are_black;

    Buffer<Channels> sources = upload(executor_, equations.source);
    const Buffer<Channels> gains = upload(executor_, equations.reflectance);
    Buffer<Channels> sums = executor_.template allocate<Channels>(matrix_.rows);
    Channels* const source = sources.data();
    Channels* const gain = gains.data();
    Channels* const sum = sums.data();
    executor_.for_each("scale equations", matrix_.rows, [=] RF_SHARED(std::uint32_t row) {
      source[row] = over(source[row], unit);
      gain[row] = over(gain[row], splat(view[row].taking_part(backs_are_black)));
      sum[row] = surroundings * view[row].escaped;
    });
    add_gathered(source, sum);

    executor_.copy(sum, matrix_.rows, source);
    ConjugateGradients solver(executor_, matrix_, gain, std::move(sources));
    for (int steps = 0; keep_going(steps, largest(solver.residual())); ++steps) solver.step(goal);
    add_gathered(std::move(solver).solution().data(), sum);

    executor_.for_each("scale irradiance", matrix_.rows, [=] RF_SHARED(std::uint32_t row) {
      sum[row] = times(over(sum[row], splat(view[row].taking_part(backs_are_black))), unit);
    });
    return to_host(executor_, std::move(sums));
  }

  void spread(std::span<Channels> marks) const override {
    const Buffer<Channels> shared_marks = upload(executor_, marks);
    Channels* const mark = shared_marks.data();
    const Tiles tiles = matrix_.view();
    const auto take_marks = [=] RF_SHARED(std::size_t row) {
      const Channels seen = tiles.row_sum(row);
      const Channels before = mark[row];
      mark[row] = upper(before, over(seen, seen));
      return mark[row] != before ? 1U : 0U;
    };
    do {
      static_cast<void>(multiply_rounded(mark));
    } while (total<std::uint32_t>(executor_, matrix_.rows, take_marks) > 0);
    executor_.copy(mark, marks.size(), marks.data());
  }

  // nvcc allows lambdas only in public functions.

  /// In a unit near the largest, so that exchange areas stay within the range of float.
  [[nodiscard]] Buffer<double> rescale(std::span<const double> areas) const {
    int exponent = 0;
    std::frexp(std::ranges::max(areas), &exponent);
    const double scale = std::ldexp(1.0, -exponent);
    Buffer<double> scaled = upload(executor_, areas);
    double* const area = scaled.data();
    executor_.for_each("scale areas", areas.size(),
                       [=] RF_SHARED(std::uint32_t row) { area[row] *= scale; });
    return scaled;
  }

  /// Taken from the rounded matrix, so that uniform light is gathered without error.
  [[nodiscard]] Buffer<View> find_views(const double* area, const Margins& margins) const {
    const auto ones = executor_.template allocate<Vec3f>(matrix_.vector_size());
    fill(executor_, ones.data(), ones.size(), splat(1.0F));
    multiply(executor_, matrix_, ones.data());
    Buffer<View> found = executor_.template allocate<View>(matrix_.rows);
    View* const view = found.data();
    const double* const escaped = margins.escaped;
    const double* const backs = margins.backs;
    const Tiles tiles = matrix_.view();
    executor_.for_each("find views", matrix_.rows, [=] RF_SHARED(std::uint32_t row) {
      view[row] = {tiles.row_sum(row).x, escaped[row] * area[row], backs[row] * area[row]};
    });
    return found;
  }

  /// Multiplies the matrix by values rounded to float, and returns those.
  [[nodiscard]] Buffer<Vec3f> multiply_rounded(const Channels* value) const {
    Buffer<Vec3f> parts = zeros<Vec3f>(executor_, matrix_.vector_size());
    Vec3f* const part = parts.data();
    executor_.for_each("round values", matrix_.rows, [=] RF_SHARED(std::uint32_t row) {
      part[row] = convert<float>(value[row]);
    });
    multiply(executor_, matrix_, part);
    return parts;
  }

  /// Adds to each row's sum those of all rows' exchange areas times their values, which it uses up.
  /// The matrix takes floats, so it is given each value's leading bits and then the rest.
  void add_gathered(Channels* rest, Channels* sum) const {
    const Tiles tiles = matrix_.view();
    for (int pass = 0; pass < 2; ++pass) {
      const Buffer<Vec3f> parts = multiply_rounded(rest);
      const Vec3f* const part = parts.data();
      executor_.for_each("gather rows", matrix_.rows, [=] RF_SHARED(std::uint32_t row) {
        sum[row] = sum[row] + tiles.row_sum(row);
        // Not in the step that rounds, where GCC 12's vectoriser takes this difference for 0.
        rest[row] = rest[row] - convert<double>(part[row]);
      });
    }
  }

 private:
  Executor& executor_;
  TiledMatrix matrix_;
};

template <class Executor>
std::unique_ptr<Enclosure> enclose_rows(Executor& executor, const factors::FactorRows& rows,
                                        std::span<const double> areas) {
  const auto size = static_cast<std::uint32_t>(areas.size());
  const auto sink = [&](Sink which) {
    return rows.sink_factors.data() + static_cast<std::size_t>(which) * size;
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
  const auto escaped = upload(executor, matrix.escaped.factors);
  const auto backs = upload(executor, matrix.back.factors);
  return std::make_unique<TiledEnclosure<Executor>>(
      executor, CompressedRows{size, starts.data(), columns.data(), factors.data(), nullptr},
      Margins{matrix.areas, escaped.data(), backs.data()});
}

}  // namespace rayface::solve
