#include "rayface/count.hpp"

#include <spdlog/fmt/fmt.h>

#include "backend/cpu/cpu_backend.hpp"
#include "query/count/count_hits.hpp"
#include "rayface/error.hpp"
#include "scene/tracer.hpp"

namespace rayface {

void complete_counts(Counts& counts, std::span<const double> areas, const CountOptions& options) {
  HostExecutor().for_each("complete counts", counts.rays.size(), [&](std::size_t row) {
    const std::size_t face = counts.two_sided ? row / 2 : row;
    counts.rays[row] = areas[face] > 0 && has(options.faces, face) ? options.rays : 0;
    if (options.hits == HitMode::all) return;
    counts.hit_front[row] = counts.rays[row] - counts.hit_back[row] - counts.escaped[row];
  });
}

Counts count(const Scene& scene, const CountOptions& options) {
  const std::uint64_t rows = scene.mesh().face_count() * (options.two_sided ? 2 : 1);
  if (options.rays == 0) throw InputError("each face must shoot at least one ray");
  if (options.rays > kMaxRays / rows) {
    throw InputError(fmt::format("{} rays from each of {} surfaces is past the limit of {} in all",
                                 options.rays, rows, kMaxRays));
  }
  if (options.per_ray && options.hits == HitMode::all) {
    throw InputError("the per-ray table has room for one hit of each ray, not for all");
  }
  require_valid(options.faces);
  return run_query(scene, [&](auto& backend, const PreparedScene& prepared) {
    return count_hits(backend, prepared, options);
  });
}

}  // namespace rayface
