#include "rayface/view_factors.hpp"

#include <fmt/core.h>
#include <spdlog/common.h>  // For <chrono>, which the next lacks.
#include <spdlog/stopwatch.h>

#include <algorithm>
#include <numeric>

#include "query/face_range.hpp"
#include "query/factors/back_ends.hpp"
#include "query/factors/fit.hpp"
#include "query/factors/hits/budget.hpp"
#include "query/factors/hits/part_plan.hpp"
#include "query/factors/stream.hpp"
#include "rayface/error.hpp"
#include "scene/tracer.hpp"

namespace rayface {
namespace {

factors::Layout layout_of(const Scene& scene, const ViewFactorOptions& options) {
  validate(scene, options);
  return run_query(scene, [&](auto& backend, const PreparedScene& prepared) {
    return factors::make_layout(scene, face_order(backend, prepared), options);
  });
}

std::uint64_t geometry_of(const Scene& scene) {
  return with_threads(scene.options().threads, [&] { return factors::fingerprint(scene); });
}

/// Has the workers' parts refused unless they are of this job.
ViewFactorOptions checking_parts(ViewFactorOptions options, const factors::Layout& layout,
                                 std::uint64_t geometry) {
  if (!options.workers) return options;
  options.workers = [=, &layout](const FactorRound& round) {
    std::vector<FactorPart> parts = options.workers(round);
    const std::uint64_t job = job_of(layout, geometry, options.seed, round.number);
    if (std::ranges::all_of(parts, [&](const auto& part) { return part.job == job; })) return parts;
    throw InputError("a part is of another mesh, other options or another round");
  };
  return options;
}

ViewFactors matrix_of(const Scene& scene, const factors::Layout& layout,
                      const ViewFactorOptions& options, std::uint64_t geometry) {
  ViewFactors matrix = run_query(scene, [&](auto& backend, const PreparedScene& prepared) {
    return view_factors_on(backend, prepared, layout, checking_parts(options, layout, geometry));
  });
  matrix.geometry = geometry;
  return matrix;
}

/// Fills in the rays of a first round that has none, and checks those of any other.
FactorRound completed(FactorRound round, const factors::Layout& layout,
                      const ViewFactorOptions& options) {
  if (round.number == 0 && round.rays.empty()) {
    round.rays = options.rays > 0 ? fixed_rays(layout, options.rays)
                                  : factors::Budget(layout, options, {}).trial();
  }
  if (round.rays.size() != layout.size() ||
      std::accumulate(round.rays.begin(), round.rays.end(), 0.0) > static_cast<double>(kMaxRays)) {
    throw InputError("the round is of another mesh or other options");
  }
  return round;
}

}  // namespace

ViewFactors factors::make_matrix(AnyBackend backend, const PreparedScene& scene,
                                 const Layout& layout, const ViewFactorOptions& options,
                                 std::size_t block_capacity) {
  ViewFactors result;
  result.two_sided = options.two_sided;
  result.names = layout.names;
  result.areas.assign(layout.areas.view().begin(), layout.areas.view().end());
  ViewFactorReport& report = result.report;
  const auto make_on = [&](auto* chosen) {
    spdlog::stopwatch watch;
    Estimate estimate = estimate_by_hits(*chosen, scene, layout, options,
                                         fixed_rays(layout, options.rays), block_capacity, report);
    report.trace_seconds = watch.elapsed().count();

    watch.reset();
    FactorRows rows =
        assemble(*chosen, estimate, options.raw ? Correction::none : Correction::thorough, report);
    report.balance_seconds = watch.elapsed().count();

    watch.reset();
    result.rays = std::move(estimate.rays);
    fetch(*chosen, std::move(rows), result);
    report.fetch_seconds = watch.elapsed().count();
  };
  std::visit(make_on, backend);
  return result;
}

double ViewFactors::factor(std::size_t from, std::size_t to) const {
  const auto row =
      columns.view().subspan(row_starts[from], row_starts[from + 1] - row_starts[from]);
  const auto found = std::ranges::lower_bound(row, to);
  return found != row.end() && *found == to ? factors[row_starts[from] + (found - row.begin())] : 0;
}

std::string ViewFactors::name(std::size_t surface) const {
  const std::size_t number = two_sided ? surface / 2 : surface;
  return names.empty() ? std::to_string(number) : names[number];
}

void validate(const Scene& scene, const ViewFactorOptions& options) {
  if (!(options.tolerance >= kMinTolerance && options.tolerance <= 1)) {
    throw InputError(fmt::format("the tolerance must be from {} to 1", kMinTolerance));
  }
  if (options.max_rays == 0) throw InputError("each surface must be allowed at least one ray");
  const std::uint64_t sides = scene.mesh().face_count() * (options.two_sided ? 2 : 1);
  if (options.rays > kMaxRays / sides) {
    throw InputError(fmt::format("{} rays from each of {} faces is past the limit of {} in all",
                                 options.rays, sides, kMaxRays));
  }
  if (scene.mesh().blocker_count >= scene.mesh().face_count()) {
    throw InputError("the mesh has nothing but blockers");
  }
}

ViewFactors view_factors(const Scene& scene, const ViewFactorOptions& options) {
  return matrix_of(scene, layout_of(scene, options), options, geometry_of(scene));
}

ViewFactors stream_view_factors(const Scene& scene, const ViewFactorOptions& options,
                                const std::function<void(ViewFactors)>& take) {
  if (!options.raw) throw InputError("only a raw matrix can be made a few rows at a time");
  factors::Layout layout = layout_of(scene, options);
  const std::uint64_t batch_entries = usual_batch_entries(layout);
  const std::uint64_t geometry = geometry_of(scene);
  const auto make_rows = [&](const factors::Layout& rows, const ViewFactorOptions& told) {
    return matrix_of(scene, rows, told, geometry);
  };
  return stream_rows(std::move(layout), options, batch_entries, make_rows, take);
}

FactorPart view_factor_part(const Scene& scene, const ViewFactorOptions& options,
                            const FaceRange& faces, const FactorRound& round) {
  require_valid(faces);
  const factors::Layout layout = layout_of(scene, options);
  FactorPart part = run_query(scene, [&](auto& backend, const PreparedScene& prepared) {
    return factor_part_on(backend, prepared, layout, options, faces,
                          completed(round, layout, options));
  });
  part.job = job_of(layout, geometry_of(scene), options.seed, round.number);
  return part;
}

}  // namespace rayface
