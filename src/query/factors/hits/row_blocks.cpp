#include "query/factors/hits/row_blocks.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "backend/host_executor.hpp"
#include "backend/threads.hpp"
#include "kernels/emit/samples.hpp"
#include "query/face_range.hpp"

namespace rayface::factors {
namespace {

enum class Style {
  /// Keys, from one ray batch that holds all replicates. A warp's directions then lie closest.
  interleaved_keys,
  keys,
  cells,
};

Style style_for(const Layout& layout, std::uint64_t rays) {
  if (rays > most_rays_in_keys(layout)) return Style::cells;
  return layout.by_face() && rays <= kSamplesPerTile ? Style::interleaved_keys : Style::keys;
}

/// The rays of the replicates before one, out of a row's.
std::uint64_t rays_before(std::uint64_t rays, std::uint32_t replicate) {
  return rays / kReplicates * replicate + std::min<std::uint64_t>(rays % kReplicates, replicate);
}

/// Calls `give(side, rays)` so that each member's expected share is that of its area: the rays lie
/// evenly along the members' areas, from a random offset.
template <class Give>
void spread_by_area(std::span<const Member> members, std::uint64_t rays, std::uint64_t random,
                    Give give) {
  const double offset = static_cast<double>(random >> 11) * 0x1p-53;
  std::uint64_t given = 0;
  for (const Member& member : members) {
    const auto reach =
        static_cast<std::uint64_t>(member.share_to_here * static_cast<double>(rays) + offset);
    const std::uint64_t to_here = &member == &members.back() ? rays : std::min(reach, rays);
    if (to_here > given) give(member.side, to_here - given);
    given = to_here;
  }
}

/// The rows that shoot in a round, in ascending order of their rays.
struct Queue {
  Queue(const Layout& layout, std::span<const std::uint64_t> rays_of_row)
      : rows(layout.emitters), rays(rows.size()) {
    HostExecutor().for_each("look up rays", rows.size(),
                            [&](std::size_t i) { rays[i] = rays_of_row[rows[i]]; });
    if (!std::ranges::is_sorted(rays)) {
      HostExecutor::sort_by_key(rays.data(), rows.data(), rows.size());
    }
    next = std::ranges::upper_bound(rays, 0U) - rays.begin();
  }

  std::vector<std::uint32_t> rows;
  std::vector<std::uint64_t> rays;
  /// The first row that is in no block yet.
  std::size_t next;
};

class Planner {
 public:
  Planner(const Layout& layout, std::uint64_t seed, const FaceRange& faces)
      : layout_(layout), seed_(seed), faces_(faces) {
    // Pages that are reserved cost nothing, and those of a vector that grows are paid for twice.
    for (auto* list : {&block_.rows, &block_.key_starts, &block_.places}) {
      list->reserve(layout.emitters.size() + 1);
    }
    block_.sides.reserve(layout.emitters.size());
  }

  /// Takes rows of one style from the front of the queue.
  const RowBlock& plan(Queue& queue, std::size_t capacity) {
    const Style style = style_for(layout_, queue.rays[queue.next]);
    take_rows(queue, style, capacity);
    block_.ray_batches.clear();
    block_.sides.clear();
    block_.places.clear();
    style == Style::interleaved_keys ? plan_interleaved() : plan_apart();
    return block_;
  }

 private:
  struct PlacedEmitter {
    Emitter side;
    std::uint32_t place;
  };
  /// For each k, the emitters of 2^k rays.
  using EmittersByPower = std::array<std::vector<PlacedEmitter>, 64>;

  void take_rows(Queue& queue, Style style, std::size_t capacity) {
    block_.rows.clear();
    block_.key_starts.assign(style == Style::cells ? 0 : 1, 0);
    rays_ = std::span(queue.rays).subspan(queue.next);
    std::uint64_t used = 0;
    for (const std::uint64_t rays : rays_) {
      used += style == Style::cells ? std::uint64_t{4} * layout_.columns() : rays;
      if (style_for(layout_, rays) != style) break;
      if (used > capacity && !block_.rows.empty()) break;
      block_.rows.push_back(queue.rows[queue.next++]);
      if (style != Style::cells) block_.key_starts.push_back(used);
    }
  }

  /// Adds an emitter to the last ray batch, or to a new one if it does not belong there.
  void append(PlacedEmitter emitter, std::uint64_t rays, std::uint32_t replicate) {
    std::vector<RayBatchPlan>& plans = block_.ray_batches;
    if (plans.empty() || plans.back().rays != rays || plans.back().replicate != replicate) {
      plans.push_back(
          {block_.sides.size(), 0, rays, replicate, hash(hash(seed_, replicate), rays)});
    }
    ++plans.back().emitters;
    block_.sides.push_back(emitter.side);
    block_.places.push_back(emitter.place);
  }

  void plan_interleaved() {
    for (std::size_t i = 0; i < block_.rows.size(); ++i) {
      append({layout_.emitter_of(block_.rows[i]), block_.key_starts[i]}, rays_[i],
             FactorTally::kInterleaved);
    }
  }

  void plan_apart() {
    std::vector<EmittersByPower> emitters(kReplicates);
    parallel_for(kReplicates,
                 [&](std::uint32_t replicate) { emitters[replicate] = emitters_of(replicate); });
    for (std::uint32_t replicate = 0; replicate < kReplicates; ++replicate) {
      for (std::uint64_t rays = 1; const std::vector<PlacedEmitter>& alike : emitters[replicate]) {
        for (const PlacedEmitter& emitter : alike) append(emitter, rays, replicate);
        rays *= 2;
      }
    }
  }

  /// A face's rays are split into powers of two. A few ray batches then serve any mix of ray
  /// counts, and each is a whole net of the low-discrepancy sequence.
  [[nodiscard]] EmittersByPower emitters_of(std::uint32_t replicate) const {
    EmittersByPower emitters;
    const bool in_keys = !block_.key_starts.empty();
    for (std::size_t i = 0; i < block_.rows.size(); ++i) {
      std::uint32_t place =
          in_keys ? block_.key_starts[i] + rays_before(rays_[i], replicate) : i * layout_.columns();
      const auto give = [&](Emitter side, std::uint64_t rays) {
        if (!has(faces_, index_of(side))) return;
        for (; rays != 0; rays &= rays - 1) {
          const int power = std::countr_zero(rays);
          emitters[power].push_back({side, place});
          if (in_keys) place += 1U << power;
        }
      };
      const std::uint32_t row = block_.rows[i];
      const std::uint64_t rays = rays_in_replicate(rays_[i], replicate);
      if (layout_.by_face()) {
        give(layout_.emitter_of(row), rays);
      } else {
        spread_by_area(layout_.members_of(row), rays, hash(hash(~seed_, replicate), row), give);
      }
    }
    return emitters;
  }

  const Layout& layout_;
  std::uint64_t seed_;
  FaceRange faces_;
  RowBlock block_;
  /// Of each row of the block.
  std::span<const std::uint64_t> rays_;
};

}  // namespace

std::uint64_t most_rays_in_keys(const Layout& layout) {
  constexpr std::uint64_t kFewRays = 4096;
  return std::max(kFewRays, std::uint64_t{2} * layout.columns());
}

void for_each_block(const Layout& layout, std::span<const std::uint64_t> rays, std::uint64_t seed,
                    std::size_t capacity, const std::function<void(const RowBlock&)>& run,
                    const FaceRange& faces) {
  Queue queue(layout, rays);
  Planner planner(layout, seed, faces);
  while (queue.next < queue.rows.size()) run(planner.plan(queue, capacity));
}

std::vector<Sample> make_interleaved_table(std::uint64_t rays, std::uint64_t seed) {
  std::vector<Sample> table(rays);
  for (std::uint32_t replicate = 0; replicate < kReplicates; ++replicate) {
    const std::vector<Sample> part =
        make_sample_table(rays_in_replicate(rays, replicate), hash(seed, replicate));
    for (std::size_t i = 0; i < part.size(); ++i) table[i * kReplicates + replicate] = part[i];
  }
  return table;
}

}  // namespace rayface::factors
