#include "backend/cpu/runs.hpp"

#include "backend/cpu/packet.hpp"
#include "backend/cpu/packet_entry.hpp"

namespace rayface {
namespace {

using Real = HWY_NAMESPACE::WidestReal;

template <Method How>
RF_INLINE void trace_packets(const RayBatch& batch, const Run& run, Side* hits) {
  EntryNodes nodes{};
  if constexpr (How == Method::bvh) {
    find_entry_nodes(batch, run.emitter, entry_steps_for(batch.rays), nodes);
  }
  const PacketEntry<Real> entry(batch.scene.tree, nodes);
  StackMemory<Real> memory;
  for (std::uint32_t first = 0; first < run.rays; first += kLanes<Real>) {
    const Ray<Real> rays = batch.emit<Real>(run.emitter, run.first_ray + first);
    const auto start = [&](const BoxRay<Real>& box_rays) {
      Stack<Real> stack(memory);
      entry.offer(rays, box_rays, stack);
      return stack;
    };
    closest_hits<How, Alone>(
        batch.scene, rays, start, [&](int i) { return batch.query(rays.of_ray(i)); },
        [&](int i, const Hit& hit) {
          if (first + i < run.rays) hits[first + i] = hit.side;
        });
  }
}

}  // namespace

template <InstructionSet>
[[gnu::flatten]] void trace_run(const RayBatch& batch, Method method, const Run& run, Side* hits) {
  if (method == Method::bvh) {
    trace_packets<Method::bvh>(batch, run, hits);
  } else {
    trace_packets<Method::brute>(batch, run, hits);
  }
}

template void trace_run<InstructionSet::RAYFACE_INSTRUCTIONS>(const RayBatch&, Method, const Run&,
                                                              Side*);

}  // namespace rayface
