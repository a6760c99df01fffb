#include "backend/cpu/runs.hpp"

#include "backend/cpu/packet.hpp"

#if HWY_TARGET == HWY_AVX2
#include "backend/cpu/interleaved_cast.hpp"
#endif

namespace rayface {

template <InstructionSet, Job J>
[[gnu::flatten]] void cast_run(const CastScene& scene, const J& job, std::uint64_t first,
                               std::uint64_t end) {
#if HWY_TARGET == HWY_AVX2
  using namespace HWY_NAMESPACE;
  if (scene.wide != nullptr) {
    if (!are_coherent(job.rays, first, end)) {
      return InterleavedCast<J>(scene.view, scene.wide, job).run(first, end);
    }
    for (; first < end; first += kLanes<WidestReal>) cast_packet(scene.view, job, first, end);
    return;
  }
#endif
  for (std::uint64_t i = first; i < end; ++i) {
    if (scene.method == Method::bvh) {
      cast_ray<Method::bvh, Alone>(scene.view, job, i);
    } else {
      cast_ray<Method::brute, Alone>(scene.view, job, i);
    }
  }
}

template <Job J>
using CastRun = void(const CastScene&, const J&, std::uint64_t, std::uint64_t);

constexpr InstructionSet kSet = InstructionSet::RAYFACE_INSTRUCTIONS;
template CastRun<GivenHitsJob> cast_run<kSet>;
template CastRun<EmittedHitsJob> cast_run<kSet>;
template CastRun<AnyHitJob> cast_run<kSet>;
template CastRun<AllHitsJob<GivenRays>> cast_run<kSet>;
template CastRun<AllHitsJob<EmittedRays>> cast_run<kSet>;

}  // namespace rayface
