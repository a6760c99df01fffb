#include "rayface/count.hpp"

#include <spdlog/fmt/fmt.h>

#include "exec/host_executor.hpp"
#include "exec/threads.hpp"
#include "query/count_hits.hpp"
#include "rayface/error.hpp"
#include "scene/tracer.hpp"

namespace rayface {

void complete_counts(Counts& counts, std::span<const double> areas, std::uint64_t rays) {
  HostExecutor().for_each("complete counts", counts.rays.size(), [&](std::size_t row) {
    counts.rays[row] = areas[counts.two_sided ? row / 2 : row] > 0 ? rays : 0;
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
  const Tracer& tracer = scene.tracer();
  return with_threads(tracer.threads, [&] { return tracer.count(options); });
}

}  // namespace rayface
