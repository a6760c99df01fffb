#include "bench/benchmark.hpp"

#include <algorithm>
#include <bit>

#include "bench/embree/compare.hpp"
#include "bench/measure.hpp"

namespace rayface::bench {
namespace {

class Benchmark {
 public:
  Benchmark(const SceneFile& file, const Options& options)
      : file_(file), options_(options), mesh_(read_mesh(file.path, {.threads = options.threads})) {
    figures_.name = file.path.stem();
    figures_.faces = mesh_.face_count();
    figures_.triangles = mesh_.corners.size() - 2 * mesh_.face_count();
  }

  SceneFigures run() {
    const bool with_gpu = options_.backend == Backend::cuda;
    if (with_gpu) figures_.gpu = measure_and_check(on(Backend::cuda, rays())).figures;
    const Measurement cpu = measure_and_check(on(Backend::cpu, cpu_rays()));
    figures_.cpu = cpu.figures;
    if (with_gpu) {
      const Counts counts = count(Scene(mesh_, on(Backend::cuda, rays())), {.rays = cpu_rays()});
      check(same_counts(counts, cpu.counts), "the GPU and the CPU count differently");
    }
    if constexpr (kHasEmbree) {
      if (!options_.without_embree) run_embree();
    }
    return figures_;
  }

 private:
  [[nodiscard]] std::uint64_t rays() const { return options_.rays.value_or(file_.rays); }

  /// A lowered number is a power of two, so that it fills packets.
  [[nodiscard]] std::uint64_t cpu_rays() const {
    const std::uint64_t allowed = std::max<std::uint64_t>(options_.cpu_total / figures_.faces, 1);
    return rays() <= allowed ? rays() : std::bit_floor(allowed);
  }

  [[nodiscard]] SceneOptions on(Backend backend, std::uint64_t rays_per_face) const {
    return {.backend = backend,
            .device = options_.device,
            .threads = options_.threads,
            .expected_rays = rays_per_face};
  }

  void check(bool holds, const char* fault) {
    if (!holds) figures_.faults.emplace_back(fault);
  }

  Measurement measure_and_check(const SceneOptions& scene_options) {
    Measurement result = measure(file_.path, scene_options, options_.repeats);
    const std::uint64_t escaped = total(result.counts.escaped);
    check(result.repeatable, "two runs count differently");
    check(result.figures.hits + escaped == result.figures.rays, "rays are unaccounted for");
    check(!file_.closed || escaped == 0, "rays escape a closed scene");
    return result;
  }

  void run_embree() {
    const Scene scene(mesh_, on(Backend::cpu, cpu_rays()));
    const EmbreeFigures embree =
        compare_with_embree(scene, cpu_rays(), options_.threads, options_.repeats);
    // A sliver's plane is too uncertain to show every close call.
    const std::uint64_t allowance = 1 + figures_.cpu.rays / 1'000'000;
    const auto [fewer, more] = std::minmax(embree.hits, figures_.cpu.hits);
    check(more - fewer <= embree.explained + allowance, "Embree finds another number of hits");
    check(embree.unexplained <= allowance, "rays end on other faces in Embree");
    figures_.embree = embree;
  }

  const SceneFile& file_;
  const Options& options_;
  Mesh mesh_;
  SceneFigures figures_;
};

}  // namespace

SceneFigures run_benchmark(const SceneFile& file, const Options& options) {
  return Benchmark(file, options).run();
}

}  // namespace rayface::bench
