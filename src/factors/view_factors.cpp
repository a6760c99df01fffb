#include "rayface/view_factors.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <limits>

#include "factors/back_ends.hpp"
#include "factors/balance.hpp"
#include "factors/fit.hpp"
#include "rayface/error.hpp"
#include "scene/tracer.hpp"

namespace rayface {

void factors::require_indexable(std::uint64_t entries, std::uint64_t rows) {
  // Each row may yet gain a diagonal entry.
  const std::uint64_t limit = std::numeric_limits<std::uint32_t>::max() - rows - 1;
  if (entries <= limit) return;
  throw InputError(fmt::format(
      "the matrix has more than {} entries: use fewer rays, or group or choose the surfaces",
      limit));
}

void factors::log_misclosure(double gap, int steps_left) {
  spdlog::debug("closing rows: {:.2g} off, with {} steps left", gap, steps_left);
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
  validate(scene, options);
  return run_query(scene, [&](auto& shooter, const PreparedScene& prepared) {
    ViewFactors matrix = view_factors_on(shooter, scene.mesh(), prepared, options);
    matrix.geometry = factors::fingerprint(scene);
    return matrix;
  });
}

}  // namespace rayface
