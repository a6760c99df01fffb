#include "query/sun/sun_run.hpp"

#include "backend/cpu/packet.hpp"
#include "backend/cpu/packet_entry.hpp"
#include "kernels/sun/shadow.hpp"

namespace rayface {
namespace {

using Real = HWY_NAMESPACE::WidestReal;

/// The box around the normals of an emitter's triangles.
RF_INLINE Box normals_of(const RayBatch& batch, Emitter emitter) {
  Box normals = Box::empty();
  batch.emitters.for_each_source(emitter, [&](TriangleSide source) {
    normals = merge(normals, batch.scene.faces.normal_of(source));
  });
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
  RF_INLINE SunPackets(const RayBatch& batch, Emitter emitter, const SunRun& run,
                       const SunTally& tally)
      : batch_(batch),
        emitter_(emitter),
        run_(run),
        tally_(tally),
        normals_(normals_of(batch, emitter)),
        entry_(batch.scene.tree, entry_nodes()) {}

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
  [[nodiscard]] RF_INLINE EntryNodes entry_nodes() const {
    const int steps = entry_steps_for((run_.end_ray - run_.first_ray) * run_.suns.size());
    EntryNodes nodes{};
    if (How == Method::bvh) find_entry_nodes(batch_, emitter_, steps, nodes);
    return nodes;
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
    find_lit(rays, facing);
    std::uint64_t lit = last_.lit;
    for (std::uint64_t left = last_.unclear; left != 0; left &= left - 1) {
      const int i = __builtin_ctzll(left);
      if (is_lit_after_all(batch_, emitter_, sun, first + i)) lit |= 1U << i;
    }

    const std::uint64_t within = lanes_within(run_.end_ray - first);
    sums_.traced += __builtin_popcountll(lane_bits(facing) & within);
    for (lit &= within; lit != 0; lit &= lit - 1) {
      const float cosine = lane(to_sun.cosine, __builtin_ctzll(lit));
      sums_.add_lit(sun, cosine);
      tally_.record_lit(run_.row, sun, cosine);
    }
  }

  /// What shaded all of the last packet is likely to shade this one, and is tried first.
  RF_INLINE void find_lit(const Ray<Real>& rays, Mask<Real> wanted) {
    for (bool guess = How == Method::bvh && last_.lit == 0;; guess = false) {
      const auto start = [&](const BoxRay<Real>& box_rays) {
        Stack<Real> stack(memory_);
        guess ? offer_blockers(stack) : entry_.offer(rays, box_rays, stack);
        return stack;
      };
      last_ = find_shadow<How, Alone>(batch_.scene, rays, wanted, start);
      if ((last_.lit | last_.unclear) == 0 || !guess) return;
    }
  }

  RF_INLINE void offer_blockers(Stack<Real>& stack) const {
    const Word<Real> pairs = last_.blocker | 3U;
    for (std::uint64_t left = lane_bits(last_.blocker != ordinal(TriangleSide::none)); left != 0;) {
      const std::uint32_t side = lane(pairs, __builtin_ctzll(left));
      stack.push_if(true, link_to_pair(side / 4), FLT_MIN);
      left &= ~lane_bits(pairs == side);
    }
  }

  const RayBatch& batch_;
  Emitter emitter_;
  const SunRun& run_;
  const SunTally& tally_;
  Box normals_;
  PacketEntry<Real> entry_;
  SunSums sums_;
  Shadow<Real> last_{1, 0, ordinal(TriangleSide::none)};
  StackMemory<Real> memory_;
};

}  // namespace

template <InstructionSet>
[[gnu::flatten]] void trace_sun_run(const RayBatch& batch, Method method, const SunRun& run,
                                    const SunTally& tally) {
  const Emitter emitter = batch.emitter(run.row);
  if (emitter == Emitter::none) return;
  if (method == Method::bvh) {
    SunPackets<Method::bvh>(batch, emitter, run, tally).trace_all();
  } else {
    SunPackets<Method::brute>(batch, emitter, run, tally).trace_all();
  }
}

template <InstructionSet>
[[gnu::flatten]] void tally_sky_run(const SkyTally& tally, const RayBatch& batch,
                                    const TracedRun& run) {
  const std::span hits = run.hits;
  Array<std::uint32_t, SkyTally::kMaxBins> counts{};
  for (std::size_t first = 0; first < hits.size(); first += kLanes<Real>) {
    const int lanes = static_cast<int>(min<std::size_t>(hits.size() - first, kLanes<Real>));
    std::uint32_t escaped = 0;
    for (int i = 0; i < lanes; ++i) escaped |= (hits[first + i] == Side::none ? 1U : 0U) << i;
    if (escaped == 0) continue;
    const Vec3<Real> d = batch.emit<Real>(run.emitter, run.item[1] + first).direction;
    for (; escaped != 0; escaped &= escaped - 1) {
      const int i = lowest_bit(escaped);
      ++counts[tally.bin_of(lane(d, i))];
    }
  }
  for (std::uint32_t bin = 0; bin < tally.bins(); ++bin) {
    if (counts[bin] > 0) tally.add(run.item[0], bin, counts[bin]);
  }
}

template void trace_sun_run<InstructionSet::RAYFACE_INSTRUCTIONS>(const RayBatch&, Method,
                                                                  const SunRun&, const SunTally&);
template void tally_sky_run<InstructionSet::RAYFACE_INSTRUCTIONS>(const SkyTally&, const RayBatch&,
                                                                  const TracedRun&);

}  // namespace rayface
