#include "bench/measure.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include <spdlog/common.h>  // stopwatch.h lacks an include of its own.
#include <spdlog/stopwatch.h>
#include "bench/memory_watch.hpp"

namespace rayface::bench {
namespace {

Measurement run_once(const std::filesystem::path& path, const SceneOptions& options) {
  const spdlog::stopwatch watch;
  Mesh mesh = read_mesh(path, {.threads = options.threads});
  const double loaded = watch.elapsed().count();
  const Scene scene(std::move(mesh), options);
  const double prepared = watch.elapsed().count();
  Counts counts = count(scene, {.rays = options.expected_rays});
  const double traced = watch.elapsed().count();
  return {{.device = scene.device_name(),
           .rays_per_face = options.expected_rays,
           .rays = total(counts.rays),
           .hits = total(counts.received_front) + total(counts.received_back),
           .load_seconds = loaded,
           .prepare_seconds = prepared - loaded,
           .trace_seconds = traced - prepared,
           .scene_bytes = scene.memory_bytes()},
          std::move(counts)};
}

}  // namespace

Measurement measure(const std::filesystem::path& path, const SceneOptions& options, int repeats) {
  MemoryWatch memory;
  Measurement best = run_once(path, options);
  best.figures.host_peak_bytes = memory.finish();

  for (int repeat = 1; repeat < repeats; ++repeat) {
    const Measurement next = run_once(path, options);
    best.repeatable = best.repeatable && same_counts(best.counts, next.counts);
    for (const auto phase : {&BackendFigures::load_seconds, &BackendFigures::prepare_seconds,
                             &BackendFigures::trace_seconds}) {
      best.figures.*phase = std::min(best.figures.*phase, next.figures.*phase);
    }
  }
  return best;
}

bool same_counts(const Counts& a, const Counts& b) {
  const auto columns = [](const Counts& c) {
    return std::tie(c.rays, c.hit_front, c.hit_back, c.escaped, c.received_front, c.received_back);
  };
  return columns(a) == columns(b);
}

std::uint64_t total(const std::vector<std::uint64_t>& column) {
  return std::reduce(column.begin(), column.end());
}

}  // namespace rayface::bench
