#include "factors/batches.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>

#include "kernels/emit/samples.hpp"
#include "query/face_range.hpp"

namespace rayface::factors {
namespace {

enum class Style {
  /// Keys, from one volley that holds all replicates. A warp's directions then lie closest.
  interleaved_keys,
  keys,
  cells,
};

Style style_for(const Layout& layout, std::uint64_t rays) {
  if (rays > most_rays_in_keys(layout)) return Style::cells;
  return layout.by_face() && rays <= kSamplesPerTile ? Style::interleaved_keys : Style::keys;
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

class Planner {
 public:
  Planner(const Layout& layout, std::span<const std::uint64_t> rays, std::uint64_t seed,
          const FaceRange& faces)
      : layout_(layout), rays_(rays), seed_(seed), faces_(faces) {
    // Pages that are reserved cost nothing, and those of a vector that grows are paid for twice.
    for (auto* list : {&batch_.rows, &batch_.key_starts, &batch_.sides, &batch_.places}) {
      list->reserve(layout.emitters.size() + 1);
    }
  }

  /// Takes rows of one style from the front of `waiting`.
  const Batch& plan(std::span<const std::uint32_t>& waiting, std::size_t capacity) {
    const Style style = style_for(layout_, rays_[waiting.front()]);
    take_rows(waiting, style, capacity);
    batch_.salvos.clear();
    batch_.sides.clear();
    batch_.places.clear();
    if (style == Style::interleaved_keys) {
      plan_interleaved();
    } else {
      next_key_ = batch_.key_starts;
      for (std::uint32_t replicate = 0; replicate < kReplicates; ++replicate) plan_apart(replicate);
    }
    return batch_;
  }

 private:
  struct Shot {
    Side side;
    std::uint32_t place;
  };

  void take_rows(std::span<const std::uint32_t>& waiting, Style style, std::size_t capacity) {
    batch_.rows.clear();
    batch_.key_starts.assign(style == Style::cells ? 0 : 1, 0);
    std::uint64_t used = 0;
    for (const std::uint32_t row : waiting) {
      used += style == Style::cells ? std::uint64_t{4} * layout_.columns() : rays_[row];
      if (style_for(layout_, rays_[row]) != style) break;
      if (used > capacity && !batch_.rows.empty()) break;
      batch_.rows.push_back(row);
      if (style != Style::cells) batch_.key_starts.push_back(used);
    }
    waiting = waiting.subspan(batch_.rows.size());
  }

  /// Adds an emitter to the last salvo, or to a new one if it does not belong there.
  void append(Shot shot, std::uint64_t rays, std::uint32_t replicate) {
    std::vector<Salvo>& salvos = batch_.salvos;
    if (salvos.empty() || salvos.back().rays != rays || salvos.back().replicate != replicate) {
      salvos.push_back(
          {batch_.sides.size(), 0, rays, replicate, hash(hash(seed_, replicate), rays)});
    }
    ++salvos.back().emitters;
    batch_.sides.push_back(shot.side);
    batch_.places.push_back(shot.place);
  }

  void plan_interleaved() {
    for (std::size_t i = 0; i < batch_.rows.size(); ++i) {
      const std::uint32_t row = batch_.rows[i];
      append({layout_.side_of(row), batch_.key_starts[i]}, rays_[row], FactorTally::kInterleaved);
    }
  }

  /// A face's rays are split into powers of two. A few volleys then serve any mix of ray counts,
  /// and each is a whole net of the low-discrepancy sequence.
  void plan_apart(std::uint32_t replicate) {
    for (std::size_t i = 0; i < batch_.rows.size(); ++i) {
      const auto give = [&](Side side, std::uint64_t rays) {
        if (!has(faces_, side / 2)) return;
        for (; rays != 0; rays &= rays - 1) {
          const int power = std::countr_zero(rays);
          by_power_[power].push_back({side, take_place(i, std::uint64_t{1} << power)});
        }
      };
      const std::uint32_t row = batch_.rows[i];
      const std::uint64_t rays = rays_in_replicate(rays_[row], replicate);
      if (layout_.by_face()) {
        give(layout_.side_of(row), rays);
      } else {
        spread_by_area(layout_.members_of(row), rays, hash(hash(~seed_, replicate), row), give);
      }
    }
    for (std::size_t power = 0; power < by_power_.size(); ++power) {
      for (const Shot& shot : by_power_[power]) append(shot, std::uint64_t{1} << power, replicate);
      by_power_[power].clear();
    }
  }

  std::uint32_t take_place(std::size_t row_in_batch, std::uint64_t rays) {
    if (next_key_.empty()) return row_in_batch * layout_.columns();
    next_key_[row_in_batch] += rays;
    return next_key_[row_in_batch] - rays;
  }

  const Layout& layout_;
  std::span<const std::uint64_t> rays_;
  std::uint64_t seed_;
  FaceRange faces_;
  Batch batch_;
  std::vector<std::uint32_t> next_key_;
  std::array<std::vector<Shot>, 64> by_power_;
};

}  // namespace

std::uint64_t most_rays_in_keys(const Layout& layout) {
  constexpr std::uint64_t kFewRays = 4096;
  return std::max(kFewRays, std::uint64_t{2} * layout.columns());
}

void for_each_batch(const Layout& layout, std::span<const std::uint64_t> rays, std::uint64_t seed,
                    std::size_t capacity, const std::function<void(const Batch&)>& run,
                    const FaceRange& faces) {
  const auto rays_of = [&](std::uint32_t row) { return rays[row]; };
  std::span<const std::uint32_t> waiting = layout.emitters;
  std::vector<std::uint32_t> sorted;
  if (!std::ranges::is_sorted(waiting, {}, rays_of)) {
    std::ranges::copy_if(waiting, std::back_inserter(sorted), rays_of);
    std::ranges::stable_sort(sorted, {}, rays_of);
    waiting = sorted;
  }
  waiting = {std::ranges::upper_bound(waiting, 0U, {}, rays_of), waiting.end()};

  Planner planner(layout, rays, seed, faces);
  while (!waiting.empty()) run(planner.plan(waiting, capacity));
}

}  // namespace rayface::factors
