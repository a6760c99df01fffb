#include "backend/cpu/cpu_backend.hpp"
#include "query/sun/back_ends.hpp"
#include "query/sun/sun_run.hpp"

namespace rayface {
namespace {

/// A SkyTally with the copy of the code that serves it on this processor.
struct PacketSkyTally {
  SkyTally tally;
  decltype(&tally_sky_run<InstructionSet::baseline>) copy;

  friend void tally_run(const PacketSkyTally& sky, Side emitter, const Index<2>& item,
                        std::span<const Side> hits) {
    sky.copy(sky.tally, emitter, item, hits);
  }
};

}  // namespace

void trace_sun(CpuBackend& backend, const SunBatch& batch, Method method, const SunTally& tally,
               const ShareDone& progress) {
  const auto trace_copy =
      compiled_for(backend.instructions(), [](auto set) { return &trace_sun_run<set>; });
  // Rays to the sun are cheap, so y counts bundles of them: only a long run repays its outlook.
  constexpr std::uint64_t kBundle = 16;
  const std::uint64_t bundles = (batch.rays + kBundle - 1) / kBundle;
  const std::uint32_t length =
      CpuBackend::run_length(relative_ray_cost(batch.scene.faces.pair_count, method));
  const std::uint32_t depth = std::min(length, batch.sun_count);
  const Block run{1, length / depth, depth};

  const std::span suns(batch.suns, batch.sun_count);
  const auto run_from = [&](const Index<3>& item) {
    const std::uint64_t end_ray = std::min((item[1] + run.y) * kBundle, batch.rays);
    const auto own = suns.subspan(item[2], std::min<std::size_t>(depth, suns.size() - item[2]));
    trace_copy(batch, method, {item[0], item[1] * kBundle, end_ray, own}, tally);
  };
  CpuBackend::trace<3>({batch.emitters, bundles, suns.size()}, run, run_from, progress);
}

void trace_sky(CpuBackend& backend, const RayBatch& batch, Method method, const SkyTally& tally,
               const ShareDone& progress) {
  const auto copy =
      compiled_for(backend.instructions(), [](auto set) { return &tally_sky_run<set>; });
  backend.shoot(batch, method, PacketSkyTally{tally, copy}, progress);
}

}  // namespace rayface
