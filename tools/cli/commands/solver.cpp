#include "commands/solver.hpp"

#include <spdlog/spdlog.h>

#include "console/wording.hpp"
#include "rayface/radiosity.hpp"

namespace rayface::cli {
namespace {

void rehearse(const Scene& tiny) {
  const std::vector<Rgb> grey(tiny.mesh().face_count(), {0.5, 0.5, 0.5});
  static_cast<void>(radiosity(tiny, {{1, 1, 1}, grey, {}, {.rays = 1024}}));
}

}  // namespace

void Solver::add_options(Parser& parser) {
  parser.number("--rays", options_.rays, 1, kMaxRays,
                "Rays from an ordinary face; large and bright ones shoot more [about 1024]");
  parser.real("--tolerance", "ERROR", options_.tolerance, kMinTolerance, 1,
              "Instead of --rays: the largest standard error that a view factor may have");
  parser.path("--matrix", matrix_file_,
              "Instead of tracing: use the .npz that 'viewfactors' wrote for this scene");
  parser.exclusive("--rays", "--tolerance");
  parser.exclusive("--matrix", "--rays");
  parser.exclusive("--matrix", "--tolerance");
  parser.real("--residual", "SHARE", options_.residual, kMinResidual, 0.5,
              "The share of its first error at which the solver stops");
}

std::uint64_t Solver::likely_rays(std::uint64_t faces) const {
  // What the solver's steps cost, in rays, and what lamps and the matrix add to each ray.
  constexpr std::uint64_t kSolverCost = 128;
  constexpr std::uint64_t kGrowth = 6;
  if (!matrix_file_.empty()) return kSolverCost;
  if (options_.tolerance > 0) return kGrowth * static_cast<std::uint64_t>(3 / options_.tolerance);
  return kGrowth *
         (options_.rays > 0 ? options_.rays : usual_exchange_rays(faces * common_->sides()));
}

Scene Solver::prepare(Session& session) {
  if (!matrix_file_.empty()) {
    session.outputs().spare(matrix_file_);
    session.timed("load_matrix", [&] { matrix_ = read_view_factors(matrix_file_); });
    options_.matrix = &matrix_;
  }
  return session.prepare([this](std::uint64_t faces) { return likely_rays(faces); }, rehearse);
}

void Solver::solve(Session& session,
                   const std::function<ExchangeReport(const ExchangeOptions&)>& query) {
  options_.two_sided = common_->two_sided;
  options_.seed = common_->seed;
  session.trace([&](const Progress& progress) {
    options_.progress = progress;
    report_ = query(options_);
  });
  session.split_from_trace("solve", report_.solve_seconds);
}

void Solver::report(Session& session) const {
  session.report(report_.rays, report_.launch_stats);
  spdlog::info("Solved {} in {}, to a residual of {:.2g}", counted(report_.entries, "view factor"),
               counted(report_.steps, "step"), report_.residual);
}

}  // namespace rayface::cli
