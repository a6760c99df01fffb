#include "check/layers.hpp"

#include <algorithm>
#include <cmath>

#include "backend/host_executor.hpp"
#include "check/spots.hpp"

namespace rayface::checking {

std::vector<Layering> find_layers(const Model& model, const Prober& prober, std::uint64_t seed) {
  const double budget = Spots::budget(model);
  const double least =
      std::clamp(std::floor(4 * budget / model.first_triangle(model.face_count())), 1.0, 16.0);
  const auto wanted = [&](std::uint32_t /*face*/, double area) {
    return least + budget * area / model.total_area();
  };
  const Spots spots(model, seed, wanted, true);
  const std::vector<Side> behind = spots.look_from_behind(prober);

  std::vector<Layering> layers(model.face_count());
  HostExecutor().for_each("find layers", layers.size(), [&](std::uint32_t face) {
    const auto starts = spots.face_starts();
    const auto met = std::span(behind).subspan(starts[face], starts[face + 1] - starts[face]);
    const auto is_under = [](Side side) { return side != Side::none && is_back(side); };
    const auto under = std::ranges::find_if(met, is_under);
    if (under != met.end()) {
      layers[face].lies_on = index_of(*under);
      layers[face].lies_wholly = std::ranges::all_of(met, is_under);
    }
    layers[face].is_backed = 2 * std::ranges::count_if(met, is_front<Side>) > std::ssize(met);
  });
  return layers;
}

}  // namespace rayface::checking
