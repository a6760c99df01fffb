#include "bench/embree/compare.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <limits>
#include <vector>

#include <spdlog/common.h>  // stopwatch.h lacks an include of its own.
#include <spdlog/stopwatch.h>
#include "backend/threads.hpp"
#include "bench/embree/audit.hpp"
#include "kernels/emit/ray_batch.hpp"
#include "query/sample_table.hpp"
#include "scene/tracer.hpp"

namespace rayface::bench {
namespace {

/// The rays that `count` shoots with seed 0.
class CountRays {
 public:
  CountRays(const Scene& scene, std::uint64_t rays) : table_(make_sample_table(rays, 0)) {
    batch_.scene = scene.tracer().prepared().view();
    batch_.emitters = scene.tracer().prepared().emitters.view();
    batch_.samples = {table_.data(), rays, hash(0, 0)};
    const std::span order(scene.tracer().prepared().order.data(), scene.areas().size());
    std::ranges::copy_if(order, std::back_inserter(emitters_),
                         [&](std::uint32_t face) { return scene.areas()[face] > 0; });
  }

  [[nodiscard]] std::uint64_t size() const { return emitters_.size() * batch_.samples.rays; }

  /// Counted in the order in which rayface traces them.
  [[nodiscard]] PlainRay in_tracing_order(std::uint64_t i) const {
    return ray(emitters_[i / batch_.samples.rays], i % batch_.samples.rays);
  }

  /// Counted as the per-ray table lists them.
  [[nodiscard]] PlainRay in_table_order(std::uint64_t i) const {
    return ray(i / batch_.samples.rays, i % batch_.samples.rays);
  }

 private:
  /// Embree starts a few epsilons above the face, which is how its users avoid hitting that again.
  [[nodiscard]] PlainRay ray(std::uint32_t face, std::uint64_t number) const {
    const Ray<float> made = batch_.emit<float>(side_of<Emitter>(face), number);
    return {made.origin, made.direction, 2 * made.offset};
  }

  std::vector<Sample> table_;
  RayBatch batch_{};
  std::vector<std::uint32_t> emitters_;
};

/// One mode's work, over all batches so far.
struct Timing {
  EmbreeMode mode;
  double seconds = 0;
  std::uint64_t hits = 0;
};

std::uint64_t count_hits_in_parallel(const EmbreeScene& embree, std::span<const PlainRay> rays,
                                     EmbreeMode mode) {
  constexpr std::size_t kRun = 1024;
  std::atomic<std::uint64_t> hits = 0;
  tbb::parallel_for(std::size_t{0}, rays.size(), kRun, [&](std::size_t first) {
    hits += embree.count_hits(rays.subspan(first, std::min(kRun, rays.size() - first)), mode);
  });
  return hits;
}

void time_batch(const EmbreeScene& embree, std::span<const PlainRay> rays, int repeats,
                Timing& timing) {
  double fastest = std::numeric_limits<double>::infinity();
  std::uint64_t hits = 0;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const spdlog::stopwatch watch;
    hits = count_hits_in_parallel(embree, rays, timing.mode);
    fastest = std::min(fastest, watch.elapsed().count());
  }
  timing.seconds += fastest;
  timing.hits += hits;
}

/// Rays are made a batch at a time, while the clock stands.
Timing time_fastest_mode(const EmbreeScene& embree, const CountRays& source, int repeats) {
  constexpr std::uint64_t kBatch = 1 << 22;
  std::vector<Timing> timings;
  for (const EmbreeMode mode : embree.modes()) timings.push_back({mode});
  std::vector<PlainRay> batch;
  for (std::uint64_t first = 0; first < source.size(); first += kBatch) {
    batch.resize(std::min(kBatch, source.size() - first));
    tbb::parallel_for(std::size_t{0}, batch.size(),
                      [&](std::size_t i) { batch[i] = source.in_tracing_order(first + i); });
    for (Timing& timing : timings) time_batch(embree, batch, repeats, timing);
  }
  return std::ranges::min(timings, {}, &Timing::seconds);
}

void audit_each_ray(const Scene& scene, std::uint64_t rays, const CountRays& source, Audit& audit) {
  std::uint64_t first = 0;
  const auto audit_piece = [&](std::span<const std::int32_t> faces) {
    tbb::parallel_for(std::size_t{0}, faces.size(), [&](std::size_t i) {
      if (faces[i] != kNotShot) audit.add(source.in_table_order(first + i), faces[i]);
    });
    first += faces.size();
  };
  static_cast<void>(count(scene, {.rays = rays, .per_ray = audit_piece}));
}

}  // namespace

EmbreeFigures compare_with_embree(const Scene& scene, std::uint64_t rays, unsigned threads,
                                  int repeats) {
  return with_threads(threads, [&] {
    const FramedMesh mesh(scene.mesh());
    const EmbreeScene embree(mesh.vertices, mesh.corners, thread_count(threads));
    const CountRays source(scene, rays);
    const Timing fastest = time_fastest_mode(embree, source, repeats);
    Audit audit(mesh, embree);
    audit_each_ray(scene, rays, source, audit);
    return EmbreeFigures{.version = EmbreeScene::version(),
                         .mode = fastest.mode.name(),
                         .build_seconds = embree.build_seconds(),
                         .rays_per_second = source.size() / fastest.seconds,
                         .hits = fastest.hits,
                         .explained = audit.explained,
                         .unexplained = audit.unexplained};
  });
}

}  // namespace rayface::bench
