#include "check/paths.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>
#include <utility>

#include "kernels/emit/hemisphere.hpp"
#include "kernels/math/hash.hpp"

namespace rayface::checking {
namespace {

/// Paths start so many tolerances from the edges, so that none is taken to lie on a neighbour.
constexpr double kMarginTolerances = 4;
/// The second ray starts so many short of the first hit, to stay on that side of any corner.
constexpr double kShortTolerances = 16;

/// The `draw`th number from 0 to 1 that a seed gives.
float random_share(std::uint64_t seed, unsigned draw) {
  return static_cast<float>(hash(seed, draw) >> 40) * 0x1p-24F;
}

Vec3d diffuse_direction(const Vec3d& normal, std::uint64_t seed, unsigned draw) {
  const Vec3f local = cosine_direction(random_share(seed, draw), random_share(seed, draw + 1));
  return convert<double>(around_normal(local, convert<float>(normal)));
}

/// Draws points of a triangle, which stay the same if it is turned.
class TriangleSampler {
 public:
  TriangleSampler(const Model& model, std::uint32_t index, std::uint64_t seed)
      : triangle_(model.triangle(index)),
        corners_{triangle_.a, triangle_.b, triangle_.c},
        seed_(hash(seed, model.triangle_hash(index))) {
    std::ranges::sort(corners_, {}, [](const Vec3d& p) { return std::tuple(p.x, p.y, p.z); });
    const auto& [a, b, c] = corners_;
    area_ = length(cross(b - a, c - a)) / 2;
    const double longest = std::max({length(b - a), length(c - a), length(c - b)});
    margin_ = kMarginTolerances * model.tolerance(splat(triangle_.reach())) * longest / (2 * area_);
  }

  /// A triangle that is all margin gets none.
  [[nodiscard]] std::uint32_t count(double density) const {
    if (!(margin_ < 1.0 / 3)) return 0;
    return static_cast<std::uint32_t>(density * area_ + random_share(seed_, 0));
  }

  /// Its draws 0 to 3 go to the first ray.
  [[nodiscard]] std::uint64_t seed_of(std::uint32_t sample) const {
    return hash(seed_, sample + 1);
  }

  [[nodiscard]] Probe first_ray(std::uint32_t sample, bool back) const {
    const std::uint64_t seed = seed_of(sample);
    const double radial = std::sqrt(random_share(seed, 0));
    const double along = radial * random_share(seed, 1);
    const auto inset = [&](double weight) { return weight * (1 - 3 * margin_) + margin_; };
    const auto& [a, b, c] = corners_;
    return {a + (b - a) * inset(radial - along) + (c - a) * inset(along),
            diffuse_direction(triangle_.area_vector() * ((back ? -0.5 : 0.5) / area_), seed, 2)};
  }

 private:
  Triangle<double> triangle_;
  std::array<Vec3d, 3> corners_;
  std::uint64_t seed_;
  double area_;
  /// As a barycentric coordinate.
  double margin_;
};

/// For each component, its samples per area: its share of a budget, and some of its own.
std::vector<double> sample_densities(const Model& model, const Grouping& components) {
  // In powers of 4 and 2, so that dropping duplicates seldom changes them.
  double budget = 1 << 13;
  while (budget < 1 << 17 && budget < 4.0 * model.face_count()) budget *= 4;
  double total = 0;
  std::size_t count = 0;
  for (std::uint32_t component = 0; component < components.size(); ++component) {
    total += components.area(component);
    count += components.area(component) > 0 ? 1 : 0;
  }
  const double own = std::clamp<std::size_t>((1 << 19) / std::bit_ceil(count), 2, 64);
  std::vector<double> densities(components.size());
  for (std::uint32_t component = 0; component < components.size(); ++component) {
    const double area = components.area(component);
    if (area > 0) densities[component] = budget / total + own / area;
  }
  return densities;
}

}  // namespace

Survey::Survey(const Scene& scene, std::uint64_t seed, RayTally tally)
    : model_(scene, std::move(tally)), topology_(model_), face_starts_{0} {
  struct Sample {
    std::uint32_t triangle, number;
  };
  std::vector<Sample> samples;
  const std::vector<double> densities = sample_densities(model_, topology_.components);
  for (std::uint32_t face = 0; face < model_.face_count(); ++face) {
    const double density = model_.area(face) > 0 ? densities[topology_.components.of(face)] : 0;
    for (auto i = model_.first_triangle(face); i < model_.first_triangle(face + 1); ++i) {
      for (auto number = TriangleSampler(model_, i, seed).count(density); number-- > 0;) {
        samples.push_back({i, number});
        pairs_.push_back({face, static_cast<float>(1 / density), {Path(), Path()}});
      }
    }
    face_starts_.push_back(pairs_.size());
  }

  // Paths 2i and 2i + 1 leave the front and the back at sample i.
  const auto sampler = [&](std::size_t path) {
    return TriangleSampler(model_, samples[path / 2].triangle, seed);
  };
  const std::vector<ProbeHit> firsts = model_.trace(2 * samples.size(), [&](std::size_t path) {
    return sampler(path).first_ray(samples[path / 2].number, path % 2 != 0);
  });
  std::vector<std::size_t> stopped;
  for (std::size_t path = 0; path < firsts.size(); ++path) {
    if (firsts[path].side != Side::none) stopped.push_back(path);
  }
  const std::vector<ProbeHit> seconds = model_.trace(stopped.size(), [&](std::size_t i) {
    const std::size_t path = stopped[i];
    const TriangleSampler source = sampler(path);
    const auto [origin, direction] = source.first_ray(samples[path / 2].number, path % 2 != 0);
    const auto [side, distance] = firsts[path];
    const double short_by = std::min(
        distance / 2.0, kShortTolerances * model_.tolerance(origin + direction * distance));
    const Vec3d normal = model_.normal(index_of(side)) * (is_back(side) ? -1.0 : 1.0);
    return Probe{origin + direction * (distance - short_by),
                 diffuse_direction(normal, source.seed_of(samples[path / 2].number), 4)};
  });
  for (std::size_t i = 0; i < stopped.size(); ++i) {
    pairs_[stopped[i] / 2].paths[stopped[i] % 2] = {firsts[stopped[i]].side, seconds[i].side};
  }
}

View Survey::view(const Grouping& groups, std::uint32_t group, bool back,
                  const Flags& turned) const {
  View view;
  for (const std::uint32_t face : groups.faces(group)) {
    if (pairs(face).empty() || model_.is_covered(face)) continue;
    for (const PathPair& pair : pairs(face)) add_path(groups, face, pair.from(back, turned), view);
  }
  return view;
}

void Survey::add_path(const Grouping& groups, std::uint32_t face, const Path& path,
                      View& view) const {
  const auto [first, second] = path;
  const auto is_itself = [&](Side side) { return groups.of(side) == groups.of(face); };
  const auto is_covered = [&](Side side) {
    return is_front(side) && model_.is_covered(index_of(side));
  };
  const auto is_own_back = [&](Side side) {
    return is_back(side) && topology_.parts.of(side) == topology_.parts.of(face);
  };
  ++view.paths;
  if (second == Side::none) {
    ++view.escaping;
    if (is_front(first) && !is_itself(first)) ++view.skylit;
  } else if (is_itself(first)) {
    ++view.itself;
  } else if (!is_itself(second) && !is_covered(first) && !is_covered(second)) {
    ++(is_front(first) && is_front(second) ? view.lit : view.dark);
    if (is_own_back(first) || is_own_back(second)) ++view.own_backs;
  }
}

}  // namespace rayface::checking
