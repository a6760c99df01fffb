// The `view_factors` query, for either back end: rays become hits, hits become exchange areas, and
// those become factors. query/shooters.hpp says what a shooter is.
#pragma once

#include <chrono>

#include "factors/balance.hpp"
#include "factors/budget.hpp"
#include "factors/demand.hpp"
#include "factors/factor_rows.hpp"
#include "factors/pool.hpp"
#include "factors/row_shooter.hpp"

namespace rayface::factors {

/// The hits of each row, and the rays that it shot.
struct Hits {
  Matrix matrix;
  std::vector<std::uint64_t> rays;
  Buffer<std::uint64_t> received_back;
};

/// Tells the seconds since it was last asked.
class LapTimer {
 public:
  double lap() {
    const auto start = std::exchange(last_, std::chrono::steady_clock::now());
    return std::chrono::duration<double>(last_ - start).count();
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

template <class Shooter>
Hits shoot_to_tolerance(Shooter& shooter, RowShooter<Shooter>& rows, const Layout& layout,
                        const ViewFactorOptions& options, ViewFactorReport& report) {
  Budget budget(layout, options);
  const auto next_round = [&](const Matrix& hits, const std::vector<std::uint64_t>& rays,
                              Round round) {
    const ExposureBuffers exposure = make_exposure(shooter, layout, rays, options.raw);
    return budget.grant(find_demand(shooter, hits, exposure.view(), options.tolerance, round));
  };
  std::vector<std::uint64_t> rays = budget.trial();
  rays = next_round(rows.shoot(rays), rays, Round::trial);
  Matrix hits = rows.shoot(rays);
  while (!(rays = next_round(hits, budget.spent(), Round::kept)).empty()) {
    hits = add(shooter, hits, rows.shoot(rays));
  }
  report.capped = budget.capped();
  return {std::move(hits), budget.spent(), {}};
}

template <class Shooter>
Hits shoot_rows(Shooter& shooter, const PreparedScene& scene, const Layout& layout,
                const ViewFactorOptions& options, std::size_t batch_capacity,
                ViewFactorReport& report) {
  RowShooter rows(shooter, scene, layout, options, batch_capacity);
  Hits hits;
  if (options.rays == 0 && !layout.emitters.empty()) {
    hits = shoot_to_tolerance(shooter, rows, layout, options, report);
  } else {
    hits.rays = fixed_rays(layout, options.rays);
    hits.matrix = rows.shoot(hits.rays);
  }
  hits.received_back = rows.take_received_back();
  report.rays = rows.rays();
  report.launch_stats = shooter.launch_stats();
  return hits;
}

/// Uses up the matrix of `hits`.
template <class Executor>
FactorRows hits_to_factors(Executor& executor, Hits& hits, const Layout& layout, bool raw,
                           ViewFactorReport& report) {
  const ExposureBuffers exposure = make_exposure(executor, layout, hits.rays, raw);
  Matrix matrix = std::move(hits.matrix);
  if (!raw) matrix = pool(executor, matrix, exposure.view(), report);
  const Strands strands = make_strands(executor, matrix);
  const Buffer<double> unplaced = raw ? zeros<double>(executor, layout.size())
                                      : balance(executor, matrix, strands, exposure.view(), report);
  const Shares shares{matrix.view(), layout.size(), exposure.view(), raw, unplaced.data()};
  return make_factor_rows(executor, shares, strands, report);
}

/// Fills in the matrix of `result`.
template <class Executor>
void fetch(Executor& executor, FactorRows rows, ViewFactors& result) {
  const std::vector<std::uint32_t> starts = download(executor, rows.starts);
  result.row_starts.assign(starts.begin(), starts.end());
  result.columns = to_host(executor, std::move(rows.columns));
  result.factors = to_host(executor, std::move(rows.factors));
  result.errors = to_host(executor, std::move(rows.errors));
  const auto fetch_sink = [&](Sink sink) {
    const std::size_t first = static_cast<std::size_t>(sink) * result.size();
    return FactorColumn{download(executor, rows.sink_factors.data() + first, result.size()),
                        download(executor, rows.sink_errors.data() + first, result.size())};
  };
  result.escaped = fetch_sink(Sink::escaped);
  result.back = fetch_sink(Sink::back);
}

/// `batch_capacity` trades memory against overhead, and does not change the result.
template <class Shooter>
ViewFactors estimate_view_factors(Shooter& shooter, const Mesh& mesh, const PreparedScene& scene,
                                  const ViewFactorOptions& options, std::size_t batch_capacity) {
  LapTimer timer;
  ViewFactors result;
  ViewFactorReport& report = result.report;
  Layout layout = make_layout(mesh, scene.areas, download(shooter, scene.order), options);
  Hits hits = shoot_rows(shooter, scene, layout, options, batch_capacity, report);
  static_cast<void>(read_back(shooter, hits.matrix.starts.data()));  // Waits for the last step.
  report.trace_seconds = timer.lap();

  FactorRows rows = hits_to_factors(shooter, hits, layout, options.raw, report);
  report.balance_seconds = timer.lap();

  result.two_sided = options.two_sided;
  result.names = std::move(layout.names);
  result.areas.assign(layout.areas.view().begin(), layout.areas.view().end());
  result.rays = std::move(hits.rays);
  fetch(shooter, std::move(rows), result);
  report.received_back = download(shooter, hits.received_back);
  report.fetch_seconds = timer.lap();
  return result;
}

}  // namespace rayface::factors
