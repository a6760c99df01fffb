#include "solve/exchange.hpp"

#include <spdlog/common.h>  // For <chrono>, which the next lacks.
#include <spdlog/stopwatch.h>

#include <algorithm>

#include "backend/logger.hpp"
#include "backend/tabulate.hpp"
#include "kernels/math/hash.hpp"
#include "query/factors/back_ends.hpp"
#include "query/factors/fit.hpp"
#include "query/factors/hits/budget.hpp"
#include "rayface/error.hpp"
#include "scene/tracer.hpp"
#include "solve/ray_plan.hpp"

namespace rayface::solve {
namespace {

/// When the solver stops.
struct Goal {
  double residual;
  int most_steps;
};

/// The trial has this fraction of the rays, and need only tell bright from dim.
constexpr std::uint64_t kTrialFraction = 16;
constexpr Goal kTrialGoal{0.02, 10};
constexpr int kMostSteps = 20'000;

/// The rounds of rays and the solves of one query.
template <class B>
class Rounds {
 public:
  Rounds(B& backend, const Scene& scene, const ExchangeOptions& options, Equations& equations,
         const Adapt& adapt)
      : backend_(backend), scene_(scene), options_(options), equations_(equations), adapt_(adapt) {}

  Solution with_matrix() {
    const ViewFactors matrix =
        factors::fit_to_open_parts(*options_.matrix, scene_, options_.two_sided);
    const spdlog::stopwatch watch;
    return finish(*enclose(backend_, matrix), watch);
  }

  Solution with_rays(const PreparedScene& prepared, ViewFactorOptions tracing) {
    const std::uint64_t usual = tracing.rays > 0
                                    ? tracing.rays
                                    : factors::round_up(factors::fewest_rays(tracing.tolerance));
    MatrixRequest request{factors::make_layout(scene_, face_order(backend_, prepared), tracing),
                          tracing};
    const std::span<const double> areas = request.layout.areas.view();

    request.options.rays = (usual + kTrialFraction - 1) / kTrialFraction;
    request.options.seed = hash(tracing.seed, 0);
    request.rays = plan_rays(areas, equations_.source, request.options.rays);
    const Values<double> radiosity =
        trial_radiosity(*enclose(backend_, trace(prepared, request, kTrialFraction + 1), areas));

    request.options = std::move(tracing);
    request.rays = plan_rays(areas, radiosity.view(), usual);
    factors::FactorRows rows = trace(prepared, request, 1);
    const spdlog::stopwatch watch;
    const auto enclosure = enclose(backend_, std::exchange(rows, {}), areas);
    return finish(*enclosure, watch);
  }

 private:
  /// `growth` is about how many times its own rays the query has yet to trace.
  factors::FactorRows trace(const PreparedScene& prepared, MatrixRequest& request,
                            std::uint64_t growth) {
    request.options.progress = [this, growth](std::uint64_t done, std::uint64_t total) {
      planned_ = report_.rays + total * growth;
      if (options_.progress) options_.progress(report_.rays + done, planned_);
    };
    ViewFactorReport traced;
    factors::FactorRows rows = factor_rows_on(backend_, prepared, request, traced);
    logger()->debug("traced {} rays; {:.2g} of a row is the most left unplaced", traced.rays,
                    traced.unplaced);
    report_.rays += traced.rays;
    report_.launch_stats = traced.launch_stats;
    return rows;
  }

  Values<double> solve_in(Enclosure& enclosure, Goal goal) {
    adapt_(enclosure, equations_);
    return enclosure.irradiance(equations_, goal.residual, [&](int steps, double residual) {
      // The rays are done, but the caller may yet cancel. A saved matrix counts as one ray.
      if (options_.progress) options_.progress(std::max<std::uint64_t>(report_.rays, 1), planned_);
      report_.steps = steps;
      report_.residual = residual;
      return residual > goal.residual && steps < goal.most_steps;
    });
  }

  /// Returns each row's radiosity, roughly.
  Values<double> trial_radiosity(Enclosure& enclosure) {
    const Values<double> irradiance = solve_in(enclosure, kTrialGoal);
    return tabulate(irradiance.size(), [&](std::size_t i) {
      return equations_.source[i] + equations_.reflectance[i] * irradiance[i];
    });
  }

  Solution finish(Enclosure& enclosure, const spdlog::stopwatch& watch) {
    Values<double> irradiance = solve_in(enclosure, {options_.residual, kMostSteps});
    if (!(report_.residual <= options_.residual)) {
      throw Error(fmt::format("the residual is still {:.2g} after {} steps of the solver",
                              report_.residual, report_.steps));
    }
    std::vector<Enclosure::View> views = std::move(enclosure.views);
    for (Enclosure::View& view : views) {
      const double whole = view.whole();
      if (whole > 0) view = {view.faces / whole, view.escaped / whole, view.backs / whole};
    }
    report_.entries = enclosure.entries;
    report_.solve_seconds = watch.elapsed().count();
    return {std::move(irradiance), std::move(views), report_};
  }

  B& backend_;
  const Scene& scene_;
  const ExchangeOptions& options_;
  Equations& equations_;
  const Adapt& adapt_;
  ExchangeReport report_;
  std::uint64_t planned_ = 1;
};

ViewFactorOptions tracing_options(const Scene& scene, const ExchangeOptions& options) {
  ViewFactorOptions tracing{
      .two_sided = options.two_sided, .seed = options.seed, .open_area = true};
  if (options.tolerance != 0) {
    tracing.tolerance = options.tolerance;
  } else {
    const std::size_t rows = exchange_rows(scene.mesh(), options.two_sided);
    tracing.rays = options.rays > 0 ? options.rays : usual_exchange_rays(rows);
  }
  validate(scene, tracing);
  return tracing;
}

}  // namespace

std::size_t exchange_rows(const Mesh& mesh, bool two_sided) {
  return (mesh.face_count() - std::min(mesh.blocker_count, mesh.face_count())) *
         (two_sided ? 2 : 1);
}

Solution exchange(const Scene& scene, const ExchangeOptions& options, Equations& equations,
                  const Adapt& adapt) {
  if (!(options.residual >= kMinResidual && options.residual < 1)) {
    throw InputError(fmt::format("the residual must be from {} up to 1", kMinResidual));
  }
  const ViewFactorOptions tracing = tracing_options(scene, options);
  return run_query(scene, [&](auto& backend, const PreparedScene& prepared) {
    Rounds rounds(backend, scene, options, equations, adapt);
    return options.matrix != nullptr ? rounds.with_matrix() : rounds.with_rays(prepared, tracing);
  });
}

}  // namespace rayface::solve
