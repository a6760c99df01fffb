// The contract of `count`: its columns, its per-ray table, its progress and its limits.
#include "rayface/count.hpp"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "rayface/error.hpp"
#include "support/backends.hpp"
#include "support/closed_forms.hpp"
#include "support/counting.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

RAYFACE_BACKEND_SUITE(Count);
RAYFACE_BACKEND_SUITE(HeavyCount);

using Column = std::vector<std::uint64_t>;

/// Face 0 looks at the back of face 1.
Shape squares_facing_up() { return square(1) + square(1, 1); }

/// The rays that the counts have ending on each face, on either side.
Column received_by_face(const Counts& counts) {
  const std::size_t sides = counts.two_sided ? 2 : 1;
  Column received(counts.rays.size() / sides);
  for (std::size_t row = 0; row < counts.rays.size(); ++row) {
    received[row / sides] += counts.received_front[row] + counts.received_back[row];
  }
  return received;
}

/// Checks the table against its own counts, and those against a count without a table.
void expect_consistent(const Scene& scene, const HitTable& hits) {
  const Counts& counts = hits.counts;
  ASSERT_EQ(hits.faces.size(), counts.rays.size() * hits.rays);
  Column received(scene.mesh().face_count());
  for (const std::int32_t face : hits.faces) {
    if (face != kEscaped) ++received.at(face);
  }
  EXPECT_EQ(received_by_face(counts), received);
  for (std::size_t row = 0; row < counts.rays.size(); ++row) {
    EXPECT_EQ(counts.escaped[row], hits.share(row, kEscaped).hits);
    EXPECT_EQ(counts.hit_front[row] + counts.hit_back[row] + counts.escaped[row], hits.rays);
  }
  EXPECT_EQ(total(counts.hit_front), total(counts.received_front));
  EXPECT_EQ(total(counts.hit_back), total(counts.received_back));
  EXPECT_TRUE(
      same_counts(counts, count(scene, {.rays = hits.rays, .two_sided = counts.two_sided})));
}

TEST_P(Count, AccountsForAnyNumberOfRays) {
  const Scene scene = prepare(scattered(50, 2, 1));
  for (const std::uint64_t rays : {1, 2, 31, 32, 33, 129, 625, 4097}) {
    SCOPED_TRACE(rays);
    expect_consistent(scene, {scene, {.rays = rays}});
    expect_consistent(scene, {scene, {.rays = rays, .two_sided = true}});
  }
}

TEST_P(Count, TableMatchesCountsAtAndPastOneSampleTile) {
  const Scene scene = prepare(squares_facing_up());
  for (const std::uint64_t rays : {65'535, 65'536, 65'537, 3 * 65'536 + 625}) {
    const HitTable hits(scene, {.rays = rays});
    expect_consistent(scene, hits);
    EXPECT_TRUE(is_about(hits.share(0, 1), kFacingSquares));
  }
}

TEST_P(HeavyCount, TableMatchesCountsWhenItsRowsFillSeveralPieces) {
  const Scene scene = prepare(squares_facing_up() + square(1, 2));
  const HitTable hits(scene, {.rays = 1'500'001});
  ASSERT_GT(hits.pieces, 1);
  expect_consistent(scene, hits);
}

TEST_P(HeavyCount, TableMatchesCountsWhenOneRowFillsSeveralPieces) {
  const Scene scene = prepare(squares_facing_up());
  const HitTable hits(scene, {.rays = 4'300'001});
  ASSERT_GT(hits.pieces, 2);
  expect_consistent(scene, hits);
}

TEST_P(Count, BacksBlockRays) {
  const Counts counts = count(prepare(squares_facing_up() + square(1, 2).reversed()));
  EXPECT_TRUE(is_about({counts.hit_back[0], counts.rays[0]}, kFacingSquares));
  EXPECT_EQ(counts.hit_front[0], 0U);
  EXPECT_EQ(counts.received_back, (Column{0, counts.hit_back[0], 0}));
}

TEST_P(Count, TwoSidedGivesEachSideARowOfItsOwn) {
  const Scene scene = prepare(squares_facing_up());
  const Counts counts = count(scene, {.two_sided = true});
  const std::uint64_t up = count(scene).hit_back[0];
  const std::uint64_t down = counts.hit_front[3];
  EXPECT_TRUE(is_about({down, counts.rays[3]}, kFacingSquares));
  EXPECT_EQ(counts.hit_front, (Column{0, 0, 0, down}));
  EXPECT_EQ(counts.hit_back, (Column{up, 0, 0, 0}));
  EXPECT_EQ(counts.received_front, (Column{down, 0, 0, 0}));
  EXPECT_EQ(counts.received_back, (Column{0, 0, 0, up}));
}

TEST_P(Count, DependsOnTheSeedAndNotOnEarlierQueries) {
  const Scene scene = prepare(unit_room());
  const Counts first = count(scene, {.seed = 1});
  EXPECT_FALSE(same_counts(count(scene, {.seed = 2}), first));
  EXPECT_FALSE(same_counts(count(scene, {.seed = 1 + (1ULL << 32)}), first));
  EXPECT_TRUE(same_counts(count(scene, {.seed = 1}), first));
}

TEST_P(Count, RefusesNoRaysAndTooMany) {
  const Scene scene = prepare(squares_facing_up());
  const auto try_count = [&](const CountOptions& options) { return count(scene, options); };
  EXPECT_THROW(try_count({.rays = 0}), InputError);
  EXPECT_THROW(try_count({.rays = kMaxRays / 2 + 1}), InputError);
  EXPECT_THROW(try_count({.rays = kMaxRays / 4 + 1, .two_sided = true}), InputError);
  EXPECT_THROW(try_count({.rays = 1ULL << 63}), InputError);
}

TEST_P(Count, RunsFacesAlongXAndRaysAlongYOfTheGrid) {
  const LaunchStats stats = count(prepare(unit_room(5)), {.rays = 625}).launch_stats;
  EXPECT_EQ(stats.launches, on_gpu() ? 1U : 0U);
  EXPECT_EQ(stats.max_grid[0], on_gpu() ? 150U : 0U);
  EXPECT_EQ(stats.max_grid[2], on_gpu() ? 1U : 0U);
}

TEST_P(Count, ReportsRisingProgressUpToAllRays) {
  constexpr std::uint64_t kAllRays = 2ULL * 600 * 99;
  const Scene scene = prepare(unit_room(10));
  Column done;
  CountOptions options{.rays = 99, .two_sided = true};
  options.progress = [&](std::uint64_t so_far, std::uint64_t all) {
    EXPECT_EQ(all, kAllRays);
    done.push_back(so_far);
  };
  for (const bool with_table : {false, true}) {
    if (with_table) options.per_ray = [](std::span<const std::int32_t> /*piece*/) {};
    done.clear();
    static_cast<void>(count(scene, options));
    ASSERT_FALSE(done.empty());
    EXPECT_TRUE(std::ranges::is_sorted(done));
    EXPECT_EQ(done.back(), kAllRays);
  }
}

struct Cancelled : std::exception {};

TEST_P(HeavyCount, AnExceptionFromACallbackEndsTheQueryAndLeavesTheSceneUsable) {
  const Scene scene = prepare(squares_facing_up());
  const Counts before = count(scene);
  // It would take days to finish.
  constexpr std::uint64_t kRays = kMaxRays / 2;
  const auto cancel = [](auto... /*arguments*/) { throw Cancelled(); };
  EXPECT_THROW(static_cast<void>(count(scene, {.rays = kRays, .progress = cancel})), Cancelled);
  EXPECT_THROW(static_cast<void>(count(scene, {.rays = kRays, .per_ray = cancel})), Cancelled);
  EXPECT_TRUE(same_counts(count(scene), before));
}

}  // namespace
}  // namespace rayface::test
