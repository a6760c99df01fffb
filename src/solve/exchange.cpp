#include "solve/exchange.hpp"

#include <algorithm>

#include "backend/logger.hpp"
#include "kernels/math/hash.hpp"
#include "query/factors/back_ends.hpp"
#include "query/factors/budget.hpp"
#include "query/factors/fit.hpp"
#include "query/factors/lap_timer.hpp"
#include "rayface/error.hpp"
#include "scene/tracer.hpp"
#include "solve/pressed.hpp"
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
    factors::require_fit(*options_.matrix, scene_, options_.two_sided);
    factors::LapTimer timer;
    return finish(*enclose(backend_, *options_.matrix), timer);
  }

  Solution with_rays(const PreparedScene& prepared, ViewFactorOptions tracing) {
    const std::uint64_t usual = tracing.rays > 0
                                    ? tracing.rays
                                    : factors::round_up(factors::fewest_rays(tracing.tolerance));
    Survey survey{factors::make_layout(scene_.mesh(), scene_.areas(),
                                       face_order(backend_, prepared), tracing),
                  tracing};
    const std::span<const double> areas = survey.layout.areas.view();

    survey.options.rays = (usual + kTrialFraction - 1) / kTrialFraction;
    survey.options.seed = hash(tracing.seed, 0);
    survey.rays = plan_rays(areas, equations_.source, survey.options.rays);
    const Buffer<Channels> radiosity =
        try_out(*enclose(backend_, trace(prepared, survey, kTrialFraction + 1), areas));

    survey.options = std::move(tracing);
    survey.rays = plan_rays(areas, {radiosity.data(), radiosity.size()}, usual);
    factors::FactorRows rows = trace(prepared, survey, 1);
    factors::LapTimer timer;
    const auto enclosure = enclose(backend_, std::exchange(rows, {}), areas);
    return finish(*enclosure, timer);
  }

 private:
  /// `growth` is about how many times its own rays the query has yet to trace.
  factors::FactorRows trace(const PreparedScene& prepared, Survey& survey, std::uint64_t growth) {
    survey.options.progress = [this, growth](std::uint64_t done, std::uint64_t total) {
      planned_ = report_.rays + total * growth;
      if (options_.progress) options_.progress(report_.rays + done, planned_);
    };
    ViewFactorReport traced;
    factors::FactorRows rows = factor_rows_on(backend_, prepared, survey, traced);
    logger()->debug("traced {} rays; {:.2g} of a row is the most left unplaced", traced.rays,
                    traced.unplaced);
    report_.rays += traced.rays;
    report_.launch_stats = traced.launch_stats;
    return rows;
  }

  Values<Channels> solve_in(Enclosure& enclosure, Goal goal) {
    if (!options_.two_sided) hide_pressed_faces(scene_, enclosure.views);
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
  Buffer<Channels> try_out(Enclosure& enclosure) {
    const Values<Channels> irradiance = solve_in(enclosure, kTrialGoal);
    HostExecutor host;
    Buffer<Channels> radiosity = host.allocate<Channels>(irradiance.size());
    host.for_each("reflect", irradiance.size(), [&](std::size_t row) {
      radiosity.data()[row] =
          equations_.source[row] + times(equations_.reflectance[row], irradiance[row]);
    });
    return radiosity;
  }

  Solution finish(Enclosure& enclosure, factors::LapTimer& timer) {
    Values<Channels> irradiance = solve_in(enclosure, {options_.residual, kMostSteps});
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
    report_.solve_seconds = timer.lap();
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
  ViewFactorOptions tracing{.two_sided = options.two_sided, .seed = options.seed};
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
