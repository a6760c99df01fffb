#include <algorithm>

#include "backend/host_executor.hpp"
#include "backend/tabulate.hpp"
#include "backend/transfer.hpp"
#include "rayface/cast_files.hpp"

namespace rayface {
namespace {

std::vector<std::uint64_t> copy_of(const Values<std::uint64_t>& counts) {
  return {counts.view().begin(), counts.view().end()};
}

Table table_of_hits(Values<std::uint64_t> rays, const Hits& hits) {
  const auto side = [&](std::size_t row) -> std::uint32_t {
    return hits.face[row] == kEscaped ? 2 : hits.back[row];
  };
  Table table;
  table.add("ray", std::move(rays));
  table.add("face", converted<std::int64_t>(hits.face));
  table.add("distance", hits.distance);
  table.add("side",
            Text{Values<std::string>({"front", "back", ""}), tabulate(hits.face.size(), side)});
  return table;
}

}  // namespace

Table cast_table(const Hits& hits) {
  return table_of_hits(counting_to<std::uint64_t>(hits.face.size()), hits);
}

Table cast_table(const Crossings& crossings) {
  HostExecutor host;
  Buffer<std::uint64_t> rays = host.allocate<std::uint64_t>(crossings.hits.face.size());
  const Values<std::uint64_t>& starts = crossings.starts;
  host.for_each("number", std::max<std::size_t>(starts.size(), 1) - 1, [&](std::size_t ray) {
    std::fill(rays.data() + starts[ray], rays.data() + starts[ray + 1], ray);
  });
  return table_of_hits(adopt(std::move(rays)), crossings.hits);
}

Table cast_table(const Occlusion& occlusion) {
  Table table;
  table.add("ray", counting_to<std::uint64_t>(occlusion.blocked.size()));
  table.add("blocked", converted<std::int64_t>(occlusion.blocked));
  return table;
}

Table cast_table(const Scene& scene, const RayCounts& counts, GroupBy by) {
  const Surfaces surfaces(scene.mesh(), scene.areas(), by, false);
  return surfaces.table({
      {"received_front", surfaces.sum(copy_of(counts.received_front))},
      {"received_back", surfaces.sum(copy_of(counts.received_back))},
  });
}

}  // namespace rayface
