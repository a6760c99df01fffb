#include "backend/cpu/trace_run.hpp"

#include "backend/cpu/packet.hpp"
#include "backend/cpu/packet_starts.hpp"
#include "kernels/emit/shoot_again.hpp"

namespace rayface {
namespace {

using Real = HWY_NAMESPACE::WidestReal;

template <Method How>
RF_INLINE void trace_packets(const RayBatch& batch, const Run& run, Side* hits) {
  const SceneView& scene = batch.scene;
  Outlook outlook{};
  if constexpr (How == Method::bvh)
    find_outlook(scene, run.emitter, batch.outlook_steps(), outlook);
  const PacketStarts<Real> starts(scene.tree, outlook);
  StackMemory<Real> memory;
  for (std::uint32_t first = 0; first < run.rays; first += kLanes<Real>) {
    const Ray<Real> rays =
        emit<Real>(scene.faces, batch.samples, run.emitter, run.first_ray + first);
    const auto found = first_hits<How, Alone>(scene, rays, [&](const BoxRay<Real>& box_rays) {
      Stack<Real> stack(memory);
      starts.offer(rays, box_rays, stack);
      return stack;
    });
    for (int i = 0; i < kLanes<Real> && first + i < run.rays; ++i) hits[first + i] = found[i];
  }

  StackMemory<float> single_memory;
  for (std::uint32_t i = 0; i < run.rays; ++i) {
    if (hits[i] != kUnsettled) continue;
    hits[i] = shoot_again<How>(scene, batch.samples, run.emitter, run.first_ray + i, single_memory);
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
