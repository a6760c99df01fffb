#include <algorithm>
#include <numeric>

#include "rayface/cast_files.hpp"

namespace rayface {
namespace {

template <class To, class From>
std::vector<To> widened(const Values<From>& values) {
  return {values.view().begin(), values.view().end()};
}

Values<std::uint64_t> numbers_below(std::size_t count) {
  std::vector<std::uint64_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return Values(std::move(numbers));
}

Table table_of_hits(Values<std::uint64_t> rays, const Hits& hits) {
  std::vector<std::uint32_t> sides(hits.face.size());
  for (std::size_t i = 0; i < sides.size(); ++i) {
    sides[i] = hits.face[i] == kEscaped ? 2 : hits.back[i];
  }
  Table table;
  table.add("ray", std::move(rays));
  table.add("face", Values(widened<std::int64_t>(hits.face)));
  table.add("distance", hits.distance);
  table.add("side", Text{Values<std::string>({"front", "back", ""}), Values(std::move(sides))});
  return table;
}

}  // namespace

Table cast_table(const Hits& hits) { return table_of_hits(numbers_below(hits.face.size()), hits); }

Table cast_table(const Crossings& crossings) {
  std::vector<std::uint64_t> rays(crossings.hits.face.size());
  for (std::size_t ray = 0; ray + 1 < crossings.starts.size(); ++ray) {
    std::fill(rays.data() + crossings.starts[ray], rays.data() + crossings.starts[ray + 1], ray);
  }
  return table_of_hits(Values(std::move(rays)), crossings.hits);
}

Table cast_table(const Occlusion& occlusion) {
  Table table;
  table.add("ray", numbers_below(occlusion.blocked.size()));
  table.add("blocked", Values(widened<std::int64_t>(occlusion.blocked)));
  return table;
}

Table cast_table(const Scene& scene, const RayCounts& counts, GroupBy by) {
  const Surfaces surfaces(scene.mesh(), scene.areas(), by, false);
  return surfaces.table({
      {"received_front", surfaces.sum(widened<std::uint64_t>(counts.received_front))},
      {"received_back", surfaces.sum(widened<std::uint64_t>(counts.received_back))},
  });
}

}  // namespace rayface
