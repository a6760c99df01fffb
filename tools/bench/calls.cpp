// Times the calls of python_calls.py from C++. For each line `NAME RAYS REPEATS` on standard input,
// it answers with a line of the seconds that each repeat took.
#include <chrono>
#include <functional>
#include <iostream>
#include <map>
#include <string>

#include "rayface/cast_files.hpp"
#include "rayface/count.hpp"
#include "rayface/view_factors.hpp"

int main(int argc, char** argv) try {
  using namespace rayface;
  if (argc != 3) throw std::invalid_argument("usage: rayface-calls SCENE RAYS");
  const Scene scene(read_mesh(argv[1]));
  const RayFile file = read_rays(argv[2]);

  const auto cast_some = [&](std::size_t size) {
    Rays rays = file.rays;
    rays.origins.count = rays.directions.count = size;
    return cast(scene, rays).launch_stats;
  };
  const std::map<std::string, std::function<LaunchStats(std::size_t)>> calls{
      {"count", [&](std::size_t rays) { return count(scene, {.rays = rays}).launch_stats; }},
      {"view_factors",
       [&](std::size_t rays) { return view_factors(scene, {.rays = rays}).report.launch_stats; }},
      {"cast", cast_some}};

  std::string name;
  std::size_t rays = 0;
  std::size_t repeats = 0;
  while (std::cin >> name >> rays >> repeats) {
    const auto& call = calls.at(name);
    for (std::size_t i = 0; i < repeats; ++i) {
      const auto start = std::chrono::steady_clock::now();
      call(rays);
      const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
      std::cout << seconds.count() << ' ';
    }
    std::cout << std::endl;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
