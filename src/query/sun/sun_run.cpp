#include "query/sun/sun_run.hpp"

#include "backend/cpu/packet.hpp"
#include "backend/cpu/packet_starts.hpp"
#include "kernels/sun/shadow.hpp"

namespace rayface {
namespace {

using Real = HWY_NAMESPACE::WidestReal;

/// The box around the normals of an emitter's triangles.
RF_INLINE Box normals_of(const Faces& faces, Side emitter) {
  Box normals = Box::empty();
  const std::uint32_t face = emitter / 2;
  for (std::uint32_t i = faces.first_triangle[face]; i < faces.first_triangle[face + 1]; ++i) {
    normals = merge(normals, Facet(faces, 2 * faces.slot[i] + emitter % 2).normal);
  }
  return normals;
}

RF_INLINE bool is_turned_away(const Box& normals, const Vec3f& sun) {
  return dot(normals.centre(), sun) + dot(normals.size(), abs(sun)) / 2 < kMinCosine / 2;
}

/// A bit for each ray of a packet that starts `left` rays before the end.
RF_INLINE std::uint64_t lanes_within(std::uint64_t left) {
  return (std::uint64_t{1} << min<std::uint64_t>(left, kLanes<Real>)) - 1;
}

/// Traces one emitter's rays in packets of one direction.
template <Method How>
class SunPackets {
 public:
  RF_INLINE SunPackets(const RayBatch& batch, Side emitter, const SunRun& run,
                       const SunTally& tally)
      : batch_(batch),
        emitter_(emitter),
        run_(run),
        tally_(tally),
        normals_(normals_of(batch.scene.faces, emitter)),
        starts_(batch.scene.tree, outlook()) {}

  RF_INLINE void trace_all() {
    const Sun* const end = run_.suns.data() + run_.suns.size();
    for (const Sun* sun = run_.suns.data(); sun < end;) {
      const Sun* const first = sun++;
      if (is_turned_away(normals_, first->toward)) continue;
      while (sun < end && sun->group == first->group) ++sun;
      trace_group({first, sun});
    }
    tally_.add(run_.row, sums_);
  }

 private:
  [[nodiscard]] RF_INLINE Outlook outlook() const {
    RayBatch all = batch_;
    all.rays = (run_.end_ray - run_.first_ray) * run_.suns.size();
    Outlook outlook{};
    if (How == Method::bvh) find_outlook(all.scene, emitter_, all.outlook_steps(), outlook);
    return outlook;
  }

  /// One packet after another takes nearly the same way, which the processor learns.
  RF_INLINE void trace_group(std::span<const Sun> suns) {
    for (std::uint64_t first = run_.first_ray; first < run_.end_ray; first += kLanes<Real>) {
      const auto from = depart_for_sun<Real>(batch_, emitter_, suns.front().group, first);
      for (const Sun& sun : suns) {
        if (!is_turned_away(normals_, sun.toward)) trace_packet({from, sun}, sun, first);
      }
    }
  }

  RF_INLINE void trace_packet(const SunRay<Real>& to_sun, const Sun& sun, std::uint64_t first) {
    const Ray<Real>& rays = to_sun.ray;
    const Mask<Real> facing = to_sun.faces_sun();
    std::uint64_t lit = find_lit(rays, facing && !rays.astray);
    for_each_lane(facing && rays.astray, [&](int i) {
      if (astray_ray_is_lit<How>(batch_, emitter_, sun, first + i, single_memory_)) lit |= 1U << i;
    });

    const std::uint64_t within = lanes_within(run_.end_ray - first);
    sums_.traced += __builtin_popcountll(lane_bits(facing) & within);
    for (lit &= within; lit != 0; lit &= lit - 1) {
      const float cosine = lane(to_sun.cosine, __builtin_ctzll(lit));
      sums_.add_lit(sun, cosine);
      tally_.record_lit(run_.row, sun, cosine);
    }
  }

  /// What shaded all of the last packet is likely to shade this one, and is tried first.
  RF_INLINE std::uint64_t find_lit(const Ray<Real>& rays, Mask<Real> wanted) {
    for (bool guess = How == Method::bvh && last_.lit == 0;; guess = false) {
      const auto start = [&](const BoxRay<Real>& box_rays) {
        Stack<Real> stack(memory_);
        guess ? offer_blockers(stack) : starts_.offer(rays, box_rays, stack);
        return stack;
      };
      last_ = find_shadow<How, Alone>(batch_.scene, rays, wanted, start);
      if (last_.lit == 0 || !guess) return last_.lit;
    }
  }

  RF_INLINE void offer_blockers(Stack<Real>& stack) const {
    const Word<Real> pairs = last_.blocker | 3U;
    for (std::uint64_t left = lane_bits(last_.blocker != kNoSide); left != 0;) {
      const Side side = lane(pairs, __builtin_ctzll(left));
      stack.push_if(true, link_to_pair(side / 4), FLT_MIN);
      left &= ~lane_bits(pairs == side);
    }
  }

  const RayBatch& batch_;
  Side emitter_;
  const SunRun& run_;
  const SunTally& tally_;
  Box normals_;
  PacketStarts<Real> starts_;
  SunSums sums_;
  Shadow<Real> last_{1, kNoSide};
  StackMemory<Real> memory_;
  StackMemory<float> single_memory_;
};

}  // namespace

template <InstructionSet>
[[gnu::flatten]] void trace_sun_run(const RayBatch& batch, Method method, const SunRun& run,
                                    const SunTally& tally) {
  const Side emitter = batch.emitter(run.row);
  if (emitter == kNoSide) return;
  if (method == Method::bvh) {
    SunPackets<Method::bvh>(batch, emitter, run, tally).trace_all();
  } else {
    SunPackets<Method::brute>(batch, emitter, run, tally).trace_all();
  }
}

template <InstructionSet>
[[gnu::flatten]] void tally_sky_run(const SkyTally& tally, Side emitter, const Index<2>& item,
                                    std::span<const Side> hits) {
  Array<std::uint32_t, SkyTally::kMaxBins> counts{};
  for (std::size_t first = 0; first < hits.size(); first += kLanes<Real>) {
    const int lanes = static_cast<int>(min<std::size_t>(hits.size() - first, kLanes<Real>));
    std::uint32_t escaped = 0;
    for (int i = 0; i < lanes; ++i) escaped |= (hits[first + i] == kNoSide ? 1U : 0U) << i;
    if (escaped == 0) continue;
    const Vec3<Real> d = emit<Real>(tally.faces, tally.samples, emitter, item[1] + first).direction;
    for (; escaped != 0; escaped &= escaped - 1) {
      const int i = lowest_bit(escaped);
      ++counts[tally.bin_of({lane(d.x, i), lane(d.y, i), lane(d.z, i)})];
    }
  }
  for (std::uint32_t bin = 0; bin < tally.bins(); ++bin) {
    if (counts[bin] > 0) tally.add(item[0], bin, counts[bin]);
  }
}

template void trace_sun_run<InstructionSet::RAYFACE_INSTRUCTIONS>(const RayBatch&, Method,
                                                                  const SunRun&, const SunTally&);
template void tally_sky_run<InstructionSet::RAYFACE_INSTRUCTIONS>(const SkyTally&, Side,
                                                                  const Index<2>&,
                                                                  std::span<const Side>);

}  // namespace rayface
