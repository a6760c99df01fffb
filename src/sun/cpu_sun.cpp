#include "cpu/cpu_shooter.hpp"
#include "sun/back_ends.hpp"
#include "sun/sun_run.hpp"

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

void trace_sun(CpuShooter& shooter, const SunVolley& volley, Method method, const SunTally& tally,
               const VolleyProgress& progress) {
  const auto trace_copy =
      compiled_for(shooter.instructions(), [](auto set) { return &trace_sun_run<set>; });
  // Rays to the sun are cheap, so y counts bundles of them: only a long run repays its outlook.
  constexpr std::uint64_t kBundle = 16;
  const std::uint64_t bundles = (volley.rays + kBundle - 1) / kBundle;
  const std::uint32_t length =
      CpuShooter::run_length(relative_ray_cost(volley.scene.faces.pair_count, method));
  const std::uint32_t depth = std::min(length, volley.sun_count);
  const Block run{1, length / depth, depth};

  const std::span suns(volley.suns, volley.sun_count);
  const auto run_from = [&](const Index<3>& item) {
    const std::uint64_t end_ray = std::min((item[1] + run.y) * kBundle, volley.rays);
    const auto own = suns.subspan(item[2], std::min<std::size_t>(depth, suns.size() - item[2]));
    trace_copy(volley, method, {item[0], item[1] * kBundle, end_ray, own}, tally);
  };
  CpuShooter::trace<3>({volley.emitters, bundles, suns.size()}, run, run_from, progress);
}

void trace_sky(CpuShooter& shooter, const Volley& volley, Method method, const SkyTally& tally,
               const VolleyProgress& progress) {
  const auto copy =
      compiled_for(shooter.instructions(), [](auto set) { return &tally_sky_run<set>; });
  shooter.shoot(volley, method, PacketSkyTally{tally, copy}, progress);
}

}  // namespace rayface
