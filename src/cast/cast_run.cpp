#include "cast/cast_run.hpp"

#include "cast/wide_step.hpp"
#include "kernels/cast/emitted_rays.hpp"
#include "kernels/cast/jobs.hpp"

namespace rayface {

template <InstructionSet, class Job>
[[gnu::flatten]] void cast_run(const WideScene& scene, Method method, const Job& job,
                               std::uint64_t first, std::uint64_t end) {
  WideStackMemory memory;
  for (std::uint64_t i = first; i < end; ++i) {
    if (method == Method::bvh) {
      job(Walker<Method::bvh, Alone, WideScene, WideStackMemory>{scene, memory}, i);
    } else {
      job(Walker<Method::brute, Alone, WideScene, WideStackMemory>{scene, memory}, i);
    }
  }
}

template <class Job>
using CastRun = void(const WideScene&, Method, const Job&, std::uint64_t, std::uint64_t);

constexpr InstructionSet kSet = InstructionSet::RAYFACE_INSTRUCTIONS;
template CastRun<FirstHitJob> cast_run<kSet>;
template CastRun<AnyHitJob> cast_run<kSet>;
template CastRun<AllHitsJob<GivenRays>> cast_run<kSet>;
template CastRun<AllHitsJob<EmittedRays>> cast_run<kSet>;

}  // namespace rayface
