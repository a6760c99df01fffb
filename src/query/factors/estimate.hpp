// The `view_factors` query, for either back end: rays become hits, hits become exchange areas, and
// those become factors. backend/backend.hpp says what a back end is.
#pragma once

#include "query/factors/balance.hpp"
#include "query/factors/factor_rows.hpp"
#include "query/factors/lap_timer.hpp"
#include "query/factors/pool.hpp"
#include "query/factors/rounds.hpp"

namespace rayface::factors {

/// Uses up the matrix of `hits`.
template <class Executor>
FactorRows hits_to_factors(Executor& executor, Hits& hits, const Layout& layout,
                           Correction correction, ViewFactorReport& report) {
  const bool raw = correction == Correction::none;
  const ExposureBuffers exposure = make_exposure(executor, layout, hits.rays, raw);
  Matrix matrix = std::move(hits.matrix);
  if (!raw) matrix = pool(executor, matrix, exposure.view(), report);
  const Strands strands = make_strands(executor, matrix);
  const Buffer<double> unplaced =
      raw ? zeros<double>(executor, layout.size())
          : balance(executor, matrix, strands, exposure.view(), correction, report);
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
template <class B>
ViewFactors estimate_view_factors(B& backend, const PreparedScene& scene, const Layout& layout,
                                  const ViewFactorOptions& options, std::size_t batch_capacity) {
  LapTimer timer;
  ViewFactors result;
  ViewFactorReport& report = result.report;
  Hits hits = shoot_rows(backend, scene, layout, options, fixed_rays(layout, options.rays),
                         batch_capacity, report);
  static_cast<void>(read_back(backend, hits.matrix.starts.data()));  // Waits for the last step.
  report.trace_seconds = timer.lap();

  FactorRows rows = hits_to_factors(backend, hits, layout,
                                    options.raw ? Correction::none : Correction::thorough, report);
  report.balance_seconds = timer.lap();

  result.two_sided = options.two_sided;
  result.names = layout.names;
  result.areas.assign(layout.areas.view().begin(), layout.areas.view().end());
  result.rays = std::move(hits.rays);
  fetch(backend, std::move(rows), result);
  report.received_back = download(backend, hits.received_back);
  report.fetch_seconds = timer.lap();
  return result;
}

}  // namespace rayface::factors
