#include "bench/moving.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <span>
#include <vector>

#include <spdlog/common.h>  // stopwatch.h lacks an include of its own.
#include <spdlog/stopwatch.h>
#include "bench/generated.hpp"
#include "rayface/count.hpp"

namespace rayface::bench {
namespace {

double median_ms(std::vector<double> seconds) {
  std::ranges::sort(seconds);
  return 1000 * seconds[seconds.size() / 2];
}

}  // namespace

std::string time_moves(const std::filesystem::path& path, const Options& options) {
  Scene scene(read_mesh(path, {.threads = options.threads}),
              {.backend = options.backend, .device = options.device, .threads = options.threads});
  std::vector<Point> vertices = scene.mesh().vertices;
  const auto [least, most] = std::ranges::minmax(vertices);
  const std::uint64_t rays = options.rays.value_or(kUsualRays);
  std::vector<double> moves;
  std::vector<double> counts;
  for (int step = 0; step < options.moves; ++step) {
    for (Point& vertex : std::span(vertices).last(vertices.size() / 10)) {
      vertex[0] += (most[0] - least[0]) / 100 / options.moves;
    }
    const spdlog::stopwatch watch;
    scene.move_vertices(vertices);
    moves.push_back(watch.elapsed().count());
    static_cast<void>(count(scene, {.rays = rays}));
    counts.push_back(watch.elapsed().count() - moves.back());
  }
  return fmt::format("{}, {} faces on {}: {:.2f} ms a move, {:.2f} ms a count of {} rays a face",
                     path.stem().string(), scene.mesh().face_count(), scene.device_name(),
                     median_ms(moves), median_ms(counts), rays);
}

}  // namespace rayface::bench
