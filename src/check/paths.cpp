#include "check/paths.hpp"

#include <algorithm>
#include <bit>

#include "backend/host_executor.hpp"
#include "check/spots.hpp"
#include "kernels/emit/hemisphere.hpp"

namespace rayface::checking {
namespace {

/// The second ray starts so many epsilons short of the first hit, to stay on that side of any
/// corner.
constexpr double kShortEpsilons = 16;

double spots_for_each_component(const Grouping& components) {
  const auto count = static_cast<std::size_t>(
      std::ranges::count_if(components.area, [](double area) { return area > 0; }));
  return std::clamp<std::size_t>((1 << 19) / std::bit_ceil(count), 2, 64);
}

Vec3d diffuse_direction(const Vec3d& normal, std::uint64_t seed, unsigned bounce) {
  const Vec3f local =
      cosine_direction(random_share(seed, 2 * bounce), random_share(seed, 2 * bounce + 1));
  return convert<double>(around_normal(local, convert<float>(normal)));
}

}  // namespace

std::vector<PathPair> trace_paths(const Model& model, const Grouping& components,
                                  const Prober& prober, std::uint64_t seed) {
  const double least = spots_for_each_component(components);
  const double by_area = Spots::budget(model) / model.total_area();
  const auto density = [&](std::uint32_t face) {
    return by_area + least / components.area[components.of_face[face]];
  };
  const Spots spots(model, seed,
                    [&](std::uint32_t face, double area) { return area * density(face); });
  const std::vector<Side> behind = spots.look_from_behind(prober);

  // Paths 2i and 2i + 1 leave the front and the back of spot i.
  const auto first_ray = [&](const Site& site, std::size_t path) {
    return Probe{site.point,
                 diffuse_direction(path % 2 == 0 ? site.normal : -site.normal, site.seed, 0)};
  };
  const std::vector<ProbeHit> firsts = prober.trace(
      2 * spots.size(), [&](std::size_t path) { return first_ray(spots.site(path / 2), path); });
  std::vector<std::size_t> stopped;
  for (std::size_t path = 0; path < firsts.size(); ++path) {
    if (firsts[path].side != Side::none) stopped.push_back(path);
  }
  const std::vector<ProbeHit> seconds = prober.trace(stopped.size(), [&](std::size_t i) {
    const Site site = spots.site(stopped[i] / 2);
    const auto [origin, direction] = first_ray(site, stopped[i]);
    const auto [side, distance] = firsts[stopped[i]];
    const double short_by =
        std::min(distance / 2.0, kShortEpsilons * epsilon_near(origin + direction * distance));
    const Vec3d normal = model.normal(index_of(side));
    return Probe{origin + direction * (distance - short_by),
                 diffuse_direction(is_back(side) ? -normal : normal, site.seed, 1)};
  });

  std::vector<PathPair> pairs(spots.size());
  HostExecutor executor;
  executor.for_each("pair paths", pairs.size(), [&](std::size_t i) {
    pairs[i] = {.face = spots[i].face,
                .is_backed = is_front(behind[i]),
                .weight = static_cast<float>(1 / density(spots[i].face)),
                .paths = {}};
  });
  executor.for_each("join paths", stopped.size(), [&](std::size_t i) {
    pairs[stopped[i] / 2].paths[stopped[i] % 2] = {firsts[stopped[i]].side, seconds[i].side};
  });
  return pairs;
}

}  // namespace rayface::checking
