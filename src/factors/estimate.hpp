// The `view_factors` query, for either back end: rays become hits, hits become exchange areas, and
// those become factors. query/shooters.hpp says what a shooter is.
#pragma once

#include "exec/room.hpp"
#include "factors/back_ends.hpp"
#include "factors/balance.hpp"
#include "factors/budget.hpp"
#include "factors/demand.hpp"
#include "factors/factor_rows.hpp"
#include "factors/footprint.hpp"
#include "factors/lap_timer.hpp"
#include "factors/pool.hpp"
#include "factors/row_shooter.hpp"

namespace rayface::factors {

/// The hits of each row, and the rays that it shot.
struct Hits {
  Matrix matrix;
  std::vector<std::uint64_t> rays;
  Buffer<std::uint64_t> received_back;
};

template <class Shooter>
Hits shoot_to_tolerance(Shooter& shooter, RowShooter<Shooter>& rows, const Layout& layout,
                        const ViewFactorOptions& options, std::span<const std::uint64_t> least_rays,
                        ViewFactorReport& report) {
  Budget budget(layout, options, least_rays);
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

/// `rays` has those of each row. Under a tolerance, they are the least that it shoots.
template <class Shooter>
Hits shoot_rows(Shooter& shooter, const PreparedScene& scene, const Layout& layout,
                const ViewFactorOptions& options, std::vector<std::uint64_t> rays,
                std::size_t batch_capacity, ViewFactorReport& report) {
  RowShooter rows(shooter, scene, layout, options, batch_capacity);
  Hits hits;
  if (options.rays == 0 && !layout.emitters.empty()) {
    hits = shoot_to_tolerance(shooter, rows, layout, options, rays, report);
  } else {
    hits.rays = std::move(rays);
    hits.matrix = rows.shoot(hits.rays);
  }
  hits.received_back = rows.take_received_back();
  report.rays = rows.rays();
  report.launch_stats = rows.launch_stats();
  return hits;
}

/// What `shoot_rows` will make of these `rays`. Most rows have far fewer entries than they could,
/// so a few are shot to find out, unless even the most would fit with ease.
template <class Shooter>
Footprint judge_footprint(Shooter& shooter, const PreparedScene& scene, const Layout& layout,
                          const ViewFactorOptions& options, std::vector<std::uint64_t> rays,
                          std::size_t batch_capacity) {
  rays = least_rays(layout, options, std::move(rays));
  Footprint footprint{most_entries(layout, rays), layout.size(), options.raw};
  const std::uint64_t most_bytes = footprint.working_bytes();
  if (most_bytes < kSmallNeed) return footprint;
  if (most_bytes > std::min(shooter.memory_left(), host_memory_left()) / 2 ||
      footprint.entries > UINT32_MAX / 2) {
    const std::vector<std::uint64_t> sample = sample_of(layout, rays);
    const ViewFactorOptions alone{.seed = options.seed};
    const Matrix hits = RowShooter(shooter, scene, layout, alone, batch_capacity).shoot(sample);
    const double share =
        static_cast<double>(hits.entries.size()) /
        static_cast<double>(std::max<std::uint64_t>(most_entries(layout, sample), 1));
    footprint.entries = static_cast<std::uint64_t>(share * static_cast<double>(footprint.entries));
  }
  return footprint;
}

/// Refuses a matrix that an executor cannot make.
template <class Executor>
void require_room(Executor& executor, const Footprint& footprint, const char* advice) {
  executor.require_memory(footprint.working_bytes(), footprint.name(), advice);
  require_indexable(footprint.entries, footprint.rows);
}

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
template <class Shooter>
ViewFactors estimate_view_factors(Shooter& shooter, const PreparedScene& scene,
                                  const Layout& layout, const ViewFactorOptions& options,
                                  std::size_t batch_capacity) {
  LapTimer timer;
  ViewFactors result;
  ViewFactorReport& report = result.report;
  Hits hits = shoot_rows(shooter, scene, layout, options, fixed_rays(layout, options.rays),
                         batch_capacity, report);
  static_cast<void>(read_back(shooter, hits.matrix.starts.data()));  // Waits for the last step.
  report.trace_seconds = timer.lap();

  FactorRows rows = hits_to_factors(shooter, hits, layout,
                                    options.raw ? Correction::none : Correction::thorough, report);
  report.balance_seconds = timer.lap();

  result.two_sided = options.two_sided;
  result.names = layout.names;
  result.areas.assign(layout.areas.view().begin(), layout.areas.view().end());
  result.rays = std::move(hits.rays);
  fetch(shooter, std::move(rows), result);
  report.received_back = download(shooter, hits.received_back);
  report.fetch_seconds = timer.lap();
  return result;
}

/// The matrix for a solver, which stays in the shooter's memory.
template <class Shooter>
FactorRows estimate_factor_rows(Shooter& shooter, const PreparedScene& scene, const Survey& survey,
                                std::size_t batch_capacity, ViewFactorReport& report) {
  require_room(
      shooter,
      judge_footprint(shooter, scene, survey.layout, survey.options, survey.rays, batch_capacity),
      kSolveSmaller);
  Hits hits = shoot_rows(shooter, scene, survey.layout, survey.options, survey.rays, batch_capacity,
                         report);
  return hits_to_factors(shooter, hits, survey.layout, Correction::quick, report);
}

}  // namespace rayface::factors
