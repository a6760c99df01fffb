// Times the calls of python_calls.py from C++. For each line `NAME RAYS REPEATS` on standard input,
// it answers with a line of the seconds that each repeat took.
#include <spdlog/common.h>  // For <chrono>, which the next lacks.
#include <spdlog/stopwatch.h>

#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <tuple>

#include "rayface/rayface.hpp"

int main(int argc, char** argv) try {
  using namespace rayface;
  if (argc != 3) throw std::invalid_argument("usage: rayface-calls SCENE RAYS");
  const Scene scene(read_mesh(argv[1]));
  const RayFile file = read_rays(argv[2]);

  const auto some = [&](std::size_t size) {
    Rays rays = file.rays;
    rays.origins.count = rays.directions.count = size;
    return rays;
  };
  const std::vector<SunDirection> noon{{{0, 0, 1}}};
  using Size = std::size_t;
  const std::map<std::string, std::function<void(Size)>> calls{
      {"count", [&](Size rays) { std::ignore = count(scene, {.rays = rays}); }},
      {"view_factors", [&](Size rays) { std::ignore = view_factors(scene, {.rays = rays}); }},
      {"radiosity",
       [&](Size rays) {
         std::ignore = radiosity(scene, {.sky = {1, 1, 1}, .exchange = {.rays = rays}});
       }},
      {"sun", [&](Size rays) { std::ignore = sun(scene, noon, {Up::z}, {.rays = rays}); }},
      {"check", [&](Size /*rays*/) { std::ignore = check(scene); }},
      {"cast", [&](Size rays) { std::ignore = cast(scene, some(rays)); }},
      {"cast_all", [&](Size rays) { std::ignore = cast_all(scene, some(rays)); }}};

  std::string name;
  std::size_t rays = 0;
  std::size_t repeats = 0;
  while (std::cin >> name >> rays >> repeats) {
    const auto& call = calls.at(name);
    for (std::size_t i = 0; i < repeats; ++i) {
      const spdlog::stopwatch watch;
      call(rays);
      std::cout << watch.elapsed().count() << ' ';
    }
    std::cout << '\n' << std::flush;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
