// Progressive radiosity over rayface's counts: the face with the most unshot light shoots, and each
// face takes the share of that light which its count of received rays gives it.
#include <algorithm>
#include <array>
#include <cstdio>
#include <rayface/rayface.hpp>
#include <vector>

int main() try {
  // A unit room with its walls facing inward. The last, the ceiling, emits 1.
  const std::vector<std::array<float, 3>> vertices{{0, 0, 0}, {0, 0, 1}, {0, 1, 0}, {0, 1, 1},
                                                   {1, 0, 0}, {1, 0, 1}, {1, 1, 0}, {1, 1, 1}};
  const std::vector<std::array<int, 4>> walls{{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                              {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
  const rayface::Scene scene(rayface::make_mesh(vertices, walls));

  constexpr double kReflectance = 0.5;
  constexpr std::uint64_t kRays = 100'000;
  std::vector<double> power{0, 0, 0, 0, 0, 1};
  std::vector<double> unshot = power;

  for (std::uint64_t step = 0; std::ranges::max(unshot) > 1e-4; ++step) {
    const std::size_t backend = std::ranges::max_element(unshot) - unshot.begin();
    const rayface::Counts counts =
        count(scene, {.rays = kRays, .seed = step, .faces = {backend, backend + 1}});

    const double reflected_per_ray = kReflectance * unshot[backend] / kRays;
    unshot[backend] = 0;
    for (std::size_t face = 0; face < walls.size(); ++face) {
      const double reflected = reflected_per_ray * counts.received_front[face];
      power[face] += reflected;
      unshot[face] += reflected;
    }
  }

  for (std::size_t face = 0; face < walls.size(); ++face) {
    std::printf("face %zu: radiosity %.2f\n", face, power[face] / scene.areas()[face]);
  }
} catch (const rayface::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
