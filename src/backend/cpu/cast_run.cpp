#include "backend/cpu/cast_run.hpp"

#include "backend/cpu/packet.hpp"
#include "kernels/cast/emitted_rays.hpp"
#include "kernels/cast/jobs.hpp"
#include "kernels/cast/volley_job.hpp"

#if HWY_TARGET == HWY_AVX2
#include "backend/cpu/abreast.hpp"
#include "backend/cpu/relay.hpp"
#endif

namespace rayface {

template <InstructionSet, class Job>
[[gnu::flatten]] void cast_run(const CastScene& scene, const Job& job, std::uint64_t first,
                               std::uint64_t end) {
#if HWY_TARGET == HWY_AVX2
  using namespace HWY_NAMESPACE;
  if (scene.wide != nullptr) {
    if (!run_abreast(scene.view.faces, job.rays, first, end)) {
      return Relay<Job>(scene.view, scene.wide, job).run(first, end);
    }
    for (; first < end; first += kLanes<WidestReal>) cast_abreast(scene.view, job, first, end);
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

template <class Job>
using CastRun = void(const CastScene&, const Job&, std::uint64_t, std::uint64_t);

constexpr InstructionSet kSet = InstructionSet::RAYFACE_INSTRUCTIONS;
template CastRun<FirstHitJob> cast_run<kSet>;
template CastRun<VolleyJob> cast_run<kSet>;
template CastRun<AnyHitJob> cast_run<kSet>;
template CastRun<AllHitsJob<GivenRays>> cast_run<kSet>;
template CastRun<AllHitsJob<EmittedRays>> cast_run<kSet>;

}  // namespace rayface
