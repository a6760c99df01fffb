// The Enclosure of either back end.
#pragma once

#include <algorithm>
#include <cmath>

#include "query/factors/estimate.hpp"
#include "solve/conjugate_gradients.hpp"
#include "solve/enclosure.hpp"
#include "solve/tiling.hpp"

namespace rayface::solve {

/// For each row: its area, on the host, and the shares of it that escape and that meet backs, in an
/// executor's memory.
struct Sinks {
  std::span<const double> areas;
  const double* escaped;
  const double* backs;
};

/// For each channel, a power of two near the largest value. In that unit, all fit a float.
inline Channels find_unit(const Equations& equations, const ChannelGroup& group) {
  Channels most = abs(group.load(equations.surroundings.data(), 0));
  const std::size_t rows = equations.source.size() / group.count;
  for (std::size_t row = 0; row < rows; ++row) {
    most = upper(most, abs(group.load(equations.source.data(), row)));
  }
  const auto unit = [](double value) { return value > 0 ? std::ldexp(1.0, std::ilogb(value)) : 1; };
  return {unit(most.x), unit(most.y), unit(most.z)};
}

/// The equations of one group of channels, while they are solved.
template <Executor E>
struct GroupSolver {
  ChannelGroup group;
  Channels unit;
  /// For each row, the power that reaches it straight from the sources and the surroundings.
  Buffer<Channels> direct;
  ConjugateGradients<E> solver;
};

template <Executor E>
class TiledEnclosure final : public Enclosure {
 public:
  /// `rows.areas` is filled in here.
  TiledEnclosure(E& executor, CompressedRows rows, const Sinks& sinks) : executor_(executor) {
    const Buffer<double> areas = factors::scaled_areas(executor, sinks.areas);
    rows.areas = areas.data();
    matrix_ = make_tiled_matrix(executor, rows);
    entries = read_back(executor, rows.starts + rows.size);
    views = download(executor, find_views(areas.data(), sinks));
  }

  [[nodiscard]] Values<double> irradiance(const Equations& equations, double goal,
                                          const KeepGoing& keep_going) const override {
    const auto shared_views = executor_.share(std::span(views));
    std::vector<GroupSolver<E>> groups;
    for (std::size_t first = 0; first < equations.channels(); first += ChannelGroup::kSize) {
      groups.push_back(start(equations, {first, equations.channels()}, shared_views.data()));
    }

    const auto residual_of = [](const GroupSolver<E>& group) {
      return largest(group.solver.relative_residual());
    };
    const auto worst = [&] {
      auto most = residual_of(groups.front());
      for (const GroupSolver<E>& group : groups) most = std::max(most, residual_of(group));
      return most;
    };
    for (int steps = 0; keep_going(steps, worst()); ++steps) {
      for (GroupSolver<E>& group : groups) {
        if (residual_of(group) > goal) group.solver.step(goal);
      }
    }

    Buffer<double> result = executor_.template allocate<double>(equations.source.size());
    for (GroupSolver<E>& group : groups) {
      finish(std::move(group), shared_views.data(), equations.backs_are_black, result.data());
    }
    return to_host(executor_, std::move(result));
  }

  void mark_connected(std::span<std::uint8_t> marks) const override {
    const Buffer<std::uint8_t> shared_marks = upload(executor_, marks);
    const Buffer<Vec3f> vector = zeros<Vec3f>(executor_, matrix_.vector_size());
    std::uint8_t* const mark = shared_marks.data();
    Vec3f* const sent = vector.data();
    const Tiles tiles = matrix_.view();
    const auto take_mark = [=] RF_SHARED(std::size_t row) {
      const bool is_new = mark[row] == 0 && tiles.row_sum(row).x > 0;
      if (is_new) mark[row] = 1;
      return is_new ? 1U : 0U;
    };
    do {
      executor_.for_each("send marks", matrix_.rows,
                         [=] RF_SHARED(std::uint32_t row) { sent[row].x = mark[row]; });
      multiply(executor_, matrix_, sent);
    } while (total<std::uint32_t>(executor_, matrix_.rows, take_mark) > 0);
    executor_.copy(mark, marks.size(), marks.data());
  }

  // nvcc allows lambdas only in public functions.

  [[nodiscard]] GroupSolver<E> start(const Equations& equations, ChannelGroup group,
                                     const View* view) const {
    const Channels unit = find_unit(equations, group);
    const Channels surroundings = over(group.load(equations.surroundings.data(), 0), unit);
    const bool backs_are_black = equations.backs_are_black;
    const auto given_sources = executor_.share(std::span(equations.source));
    const auto reflectances = executor_.share(std::span(equations.reflectance));
    const double* const given_source = given_sources.data();
    const double* const reflectance = reflectances.data();

    Buffer<Channels> sources = executor_.template allocate<Channels>(matrix_.rows);
    Buffer<Channels> gains = executor_.template allocate<Channels>(matrix_.rows);
    Buffer<Channels> direct = executor_.template allocate<Channels>(matrix_.rows);
    Channels* const source = sources.data();
    Channels* const gain = gains.data();
    Channels* const sum = direct.data();
    executor_.for_each("scale equations", matrix_.rows, [=] RF_SHARED(std::uint32_t row) {
      source[row] = over(group.load(given_source, row), unit);
      gain[row] = over(group.load(reflectance, row), splat(view[row].taking_part(backs_are_black)));
      sum[row] = surroundings * view[row].escaped;
    });
    add_gathered(source, sum);
    executor_.copy(sum, matrix_.rows, source);
    return {
        group, unit, std::move(direct), {executor_, matrix_, std::move(gains), std::move(sources)}};
  }

  /// Writes the group's channels of the irradiance.
  void finish(GroupSolver<E> solved, const View* view, bool backs_are_black, double* result) const {
    const ChannelGroup group = solved.group;
    const Channels unit = solved.unit;
    Channels* const sum = solved.direct.data();
    add_gathered(std::move(solved.solver).solution().data(), sum);
    executor_.for_each("scale irradiance", matrix_.rows, [=] RF_SHARED(std::uint32_t row) {
      const Channels mean = over(sum[row], splat(view[row].taking_part(backs_are_black)));
      group.store(times(mean, unit), result, row);
    });
  }

  /// Taken from the rounded matrix, so that uniform light is gathered without error.
  [[nodiscard]] Buffer<View> find_views(const double* area, const Sinks& sinks) const {
    const auto ones = executor_.template allocate<Vec3f>(matrix_.vector_size());
    fill(executor_, ones.data(), ones.size(), splat(1.0F));
    multiply(executor_, matrix_, ones.data());
    Buffer<View> found = executor_.template allocate<View>(matrix_.rows);
    View* const view = found.data();
    const double* const escaped = sinks.escaped;
    const double* const backs = sinks.backs;
    const Tiles tiles = matrix_.view();
    executor_.for_each("find views", matrix_.rows, [=] RF_SHARED(std::uint32_t row) {
      view[row] = {tiles.row_sum(row).x, escaped[row] * area[row], backs[row] * area[row]};
    });
    return found;
  }

  /// Adds to each row's sum those of all rows' exchange areas times their values, which it uses up.
  /// The matrix takes floats, so it is given each value's leading bits and then the rest.
  void add_gathered(Channels* rest, Channels* sum) const {
    const Tiles tiles = matrix_.view();
    const Buffer<Vec3f> parts = zeros<Vec3f>(executor_, matrix_.vector_size());
    Vec3f* const part = parts.data();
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
  }

 private:
  E& executor_;
  TiledMatrix matrix_;
};

template <Executor E>
std::unique_ptr<Enclosure> enclose_rows(E& executor, const factors::FactorRows& rows,
                                        std::span<const double> areas) {
  const auto size = static_cast<std::uint32_t>(areas.size());
  const auto sink = [&](Sink which) {
    return rows.sink_factors.data() + static_cast<std::size_t>(which) * size;
  };
  return std::make_unique<TiledEnclosure<E>>(
      executor,
      CompressedRows{size, rows.starts.data(), rows.columns.data(), rows.factors.data(), nullptr},
      Sinks{areas, sink(Sink::escaped), sink(Sink::back)});
}

template <Executor E>
std::unique_ptr<Enclosure> enclose_matrix(E& executor, const ViewFactors& matrix) {
  const auto size = static_cast<std::uint32_t>(matrix.size());
  factors::require_indexable(matrix.factors.size(), size);
  const auto starts = upload(
      executor, std::vector<std::uint32_t>(matrix.row_starts.begin(), matrix.row_starts.end()));
  const auto columns = executor.share(matrix.columns.view());
  const auto factors = executor.share(matrix.factors.view());
  const auto escaped = upload(executor, matrix.escaped.factors);
  const auto backs = upload(executor, matrix.back.factors);
  return std::make_unique<TiledEnclosure<E>>(
      executor, CompressedRows{size, starts.data(), columns.data(), factors.data(), nullptr},
      Sinks{matrix.areas, escaped.data(), backs.data()});
}

}  // namespace rayface::solve
