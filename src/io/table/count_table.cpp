#include <utility>

#include "rayface/surfaces.hpp"

namespace rayface {

Table count_table(const Scene& scene, Counts counts, GroupBy by) {
  const Surfaces surfaces(scene.mesh(), scene.areas(), by, counts.two_sided);
  return surfaces.table({
      {"rays", surfaces.sum(std::move(counts.rays))},
      {"hit_front", surfaces.sum(std::move(counts.hit_front))},
      {"hit_back", surfaces.sum(std::move(counts.hit_back))},
      {"escaped", surfaces.sum(std::move(counts.escaped))},
      {"received_front", surfaces.sum(std::move(counts.received_front))},
      {"received_back", surfaces.sum(std::move(counts.received_back))},
  });
}

}  // namespace rayface
