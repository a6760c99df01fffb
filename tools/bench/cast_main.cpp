// Times the queries that a pipeline repeats on a prepared scene: `cast` and its kin with random
// rays, on the card if there is one, and a small `count`.
//
// Usage: rayface-bench-cast RAYS SCENE...
#include <spdlog/fmt/fmt.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <spdlog/common.h>  // stopwatch.h lacks an include of its own.
#include <spdlog/stopwatch.h>
#include "kernels/math/box.hpp"
#include "rayface/cast.hpp"
#include "rayface/count.hpp"
#include "shapes/dice.hpp"

#ifdef RAYFACE_WITH_CUDA
#include "backend/cuda/runtime.hpp"
#endif

namespace rayface::bench {
namespace {

/// Origins uniform in the mesh's box and directions uniform on the sphere, six numbers for each.
std::vector<float> random_rays(const Mesh& mesh, std::size_t count) {
  Box box = Box::empty();
  for (const Point& vertex : mesh.vertices)
    box = merge(box, convert<float>(bit_cast<Vec3d>(vertex)));
  std::vector<float> numbers(6 * count);
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
    shapes::Dice dice(i);
    const Vec3f origin =
        multiply_add(convert<float>(dice.point()), box.size() * 0.5F, box.centre());
    Vec3d direction = dice.point();
    while (length(direction) > 1) direction = dice.point();
    const std::array ray{origin, convert<float>(direction)};
    std::memcpy(&numbers[6 * i], ray.data(), sizeof(ray));
  });
  return numbers;
}

template <class Query>
double best_seconds(int repeats, Query query) {
  double best = kInfinity;
  for (int i = 0; i < repeats; ++i) {
    const spdlog::stopwatch watch;
    static_cast<void>(query());
    best = std::min(best, watch.elapsed().count());
  }
  return best;
}

/// Prints the rate of each query, and returns that of `cast`.
double time_queries(const Scene& scene, const float* numbers, std::size_t count, Memory memory) {
  const Rays rays{{numbers, count, 6}, {numbers + 3, count, 6}};
  const Rays tenth{{numbers, count / 10, 6}, {numbers + 3, count / 10, 6}};
  const CastOptions options{.memory = memory};
  const auto rate = [](const Rays& traced, auto query) {
    return static_cast<double>(traced.size()) / best_seconds(3, query) / 1e6;
  };
  const double first = rate(rays, [&] { return cast(scene, rays, options); });
  fmt::print(
      "  {:6} memory, million rays a second: first {:.4g}, any {:.4g}, counts {:.4g}, all {:.4g}\n",
      memory == Memory::host ? "host" : "device", first,
      rate(rays, [&] { return occluded(scene, rays, options); }),
      rate(rays, [&] { return count_rays(scene, rays, HitMode::first, options); }),
      rate(tenth, [&] { return cast_all(scene, tenth, options); }));
  return first;
}

double time_scene(const char* path, std::size_t count) {
  const Scene scene(read_mesh(path));
  fmt::print("{} on {}\n", path, scene.device_name());
  if (scene.mesh().face_count() < 10'000) {
    fmt::print("  count of 625 rays a face: {:.3g} ms\n",
               1e3 * best_seconds(100, [&] { return rayface::count(scene, {.rays = 625}); }));
  }
  const std::vector<float> numbers = random_rays(scene.mesh(), count);
#ifdef RAYFACE_WITH_CUDA
  if (scene.backend() == Backend::cuda) {
    time_queries(scene, numbers.data(), count / 10, Memory::host);
    const std::size_t bytes = numbers.size() * sizeof(float);
    void* on_card = nullptr;
    check(cudaMalloc(&on_card, bytes), "allocate the rays");
    const Owned<void*, cudaFree> owned(on_card);
    check(cudaMemcpy(on_card, numbers.data(), bytes, cudaMemcpyDefault), "copy the rays");
    return time_queries(scene, static_cast<const float*>(on_card), count, Memory::device);
  }
#endif
  return time_queries(scene, numbers.data(), count, Memory::host);
}

}  // namespace
}  // namespace rayface::bench

int main(int argc, char** argv) try {
  if (argc < 3) throw std::invalid_argument("usage: rayface-bench-cast RAYS SCENE...");
  const auto count = static_cast<std::size_t>(std::stod(argv[1]));
  double log_sum = 0;
  for (int i = 2; i < argc; ++i) log_sum += std::log(rayface::bench::time_scene(argv[i], count));
  fmt::print("First hits, geometric mean: {:.4g} million rays a second\n",
             std::exp(log_sum / (argc - 2)));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
