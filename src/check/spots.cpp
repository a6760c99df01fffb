#include "check/spots.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "backend/host_executor.hpp"
#include "kernels/math/hash.hpp"

namespace rayface::checking {
namespace {

/// Spots keep so many epsilons from the edges, so that none is taken to lie on a neighbour.
constexpr double kMarginEpsilons = 4;
/// How far behind its face a look from behind starts.
constexpr double kBehindEpsilons = 4;

/// A triangle, and what its spots follow from, none of which changes if it is turned.
struct Outline {
  Outline(const Model& model, std::uint32_t index, std::uint64_t user_seed)
      : triangle(model.triangle(index)),
        corners{triangle.a, triangle.b, triangle.c},
        seed(hash(user_seed, model.triangle_hash(index))) {
    std::ranges::sort(corners, {}, [](const Vec3d& p) { return std::tuple(p.x, p.y, p.z); });
    const auto& [a, b, c] = corners;
    area = length(cross(b - a, c - a)) / 2;
    const double longest = std::max({length(b - a), length(c - a), length(c - b)});
    least_weight = kMarginEpsilons * triangle.epsilon() * longest / (2 * area);
  }

  Triangle<double> triangle;
  std::array<Vec3d, 3> corners;
  std::uint64_t seed;
  double area;
  /// The barycentric coordinate that keeps the margin.
  double least_weight;
};

}  // namespace

float random_share(std::uint64_t seed, unsigned draw) {
  return static_cast<float>(hash(seed, draw) >> 40) * 0x1p-24F;
}

Spots::Spots(const Model& model, std::uint64_t seed, const Wanted& wanted, bool at_corners)
    : model_(&model), seed_(seed), at_corners_(at_corners), face_starts_(model.face_count() + 1) {
  HostExecutor executor;
  std::vector<std::uint32_t> counts(model.first_triangle(model.face_count()));
  executor.for_each("count spots", model.face_count(), [&](std::uint32_t face) {
    if (model.area(face) == 0) return;
    for (auto i = model.first_triangle(face); i < model.first_triangle(face + 1); ++i) {
      const Outline outline(model, i, seed);
      if (!(outline.least_weight < 1.0 / 3)) continue;
      counts[i] =
          static_cast<std::uint32_t>(wanted(face, outline.area) + random_share(outline.seed, 0));
      face_starts_[face] += counts[i];
    }
  });
  spots_.resize(sizes_to_starts(executor, face_starts_.data(), model.face_count()));
  executor.for_each("list spots", model.face_count(), [&](std::uint32_t face) {
    std::size_t next = face_starts_[face];
    for (auto i = model.first_triangle(face); i < model.first_triangle(face + 1); ++i) {
      for (std::uint32_t number = 0; number < counts[i]; ++number)
        spots_[next++] = {face, i, number};
    }
  });
}

double Spots::budget(const Model& model) {
  // In powers of 4, so that dropping duplicates seldom changes it.
  double budget = 1 << 13;
  while (budget < 1 << 17 && budget < 4.0 * model.face_count()) budget *= 4;
  return budget;
}

Site Spots::site(std::size_t index) const {
  const Spot& spot = spots_[index];
  const Outline outline(*model_, spot.triangle, seed_);
  const std::uint64_t seed = hash(outline.seed, spot.number + 1);

  const double radial = std::sqrt(random_share(seed, 0));
  const double along = radial * random_share(seed, 1);
  Vec3d weights{1 - radial, radial - along, along};
  if (at_corners_ && spot.number >= 1 && spot.number <= 3) {
    weights = splat(0.005).with(static_cast<int>(spot.number) - 1, 0.99);
  }
  weights = weights * (1 - 3 * outline.least_weight) + splat(outline.least_weight);
  const auto& [a, b, c] = outline.corners;
  return {a + (b - a) * weights.y + (c - a) * weights.z,
          outline.triangle.area_vector() * (0.5 / outline.area), hash(seed, 2)};
}

std::vector<Side> Spots::look_from_behind(const Prober& prober) const {
  const std::vector<ProbeHit> hits = prober.trace(size(), [&](std::size_t i) {
    const Site at = site(i);
    const double epsilon = model_->triangle(spots_[i].triangle).epsilon();
    return Probe{at.point - at.normal * (kBehindEpsilons * epsilon), at.normal};
  });
  std::vector<Side> sides(size(), Side::none);
  HostExecutor().for_each("judge layers", size(), [&](std::size_t i) {
    const auto [side, distance] = hits[i];
    if (side == Side::none || index_of(side) == spots_[i].face) return;
    const double epsilons = distance / model_->triangle(spots_[i].triangle).epsilon();
    const double alignment = dot(model_->normal(index_of(side)), model_->normal(spots_[i].face));
    if (std::abs(epsilons - kBehindEpsilons) < 1.5 && std::abs(alignment) > kNearlyParallel)
      sides[i] = side;
  });
  return sides;
}

}  // namespace rayface::checking
