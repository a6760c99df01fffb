#include "backend/plan.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "backend/pace.hpp"
#include "rayface/error.hpp"

namespace rayface::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr DeviceLimits kOldCard{512, {512, 512, 64}, {65'535, 65'535, 1}, 16'384};
constexpr DeviceLimits kNewCard{1024, {1024, 1024, 64}, {2'147'483'647, 65'535, 65'535}, 65'536};
constexpr DeviceLimits kCardWithSmallGrids{512, {512, 512, 64}, {100, 7, 1}, 16'384};
constexpr KernelAttributes kKernel{"probe", 1024, 16};

/// The block limits of successive launches, used in a cycle.
using Budgets = std::vector<std::uint64_t>;

template <int Rank>
std::vector<Launch<Rank>> launches_of(const Plan<Rank>& plan, const Budgets& budgets) {
  std::vector<Launch<Rank>> launches;
  std::optional<Launch<Rank>> launch;
  while ((launch = plan.next(launch, budgets[launches.size() % budgets.size()]))) {
    launches.push_back(*launch);
  }
  return launches;
}

/// Counts the visits to each cell of a domain. A cell is an item, or a block where there are too
/// many items to list. Only the thread at a cell's first item is run.
template <int Rank>
class Coverage {
 public:
  Coverage(Index<Rank> domain, Block block) {
    constexpr std::uint64_t kMaxItemsListed = 1'000'000;
    if (cells_in(domain) > kMaxItemsListed) cell_ = {block.x, block.y, block.z};
    visits_.resize(cells_in(domain));
  }

  void run(const Launch<Rank>& launch) {
    for (Grid place{0, 0}; place.y < launch.grid.y; ++place.y) {
      for (place.x = 0; place.x < launch.grid.x; ++place.x) run_block(launch, place);
    }
  }

  [[nodiscard]] std::ptrdiff_t cells_not_visited_once() const {
    return std::ranges::count_if(visits_, [](int visits) { return visits != 1; });
  }

 private:
  [[nodiscard]] std::uint64_t cells_along(const Index<Rank>& domain, int axis) const {
    return (domain[axis] + cell_[axis] - 1) / cell_[axis];
  }

  [[nodiscard]] std::uint64_t cells_in(const Index<Rank>& domain) const {
    std::uint64_t cells = 1;
    for (int axis = 0; axis < Rank; ++axis) cells *= cells_along(domain, axis);
    return cells;
  }

  void run_block(const Launch<Rank>& launch, Grid place) {
    for (Block thread{0, 0, 0}; thread.z < launch.block.z; thread.z += cell_[2]) {
      for (thread.y = 0; thread.y < launch.block.y; thread.y += cell_[1]) {
        for (thread.x = 0; thread.x < launch.block.x; thread.x += cell_[0]) {
          visit(launch.window, launch.window.item(place, launch.block, thread));
        }
      }
    }
  }

  void visit(const Window<Rank>& window, const Index<Rank>& item) {
    if (!window.contains(item)) return;
    std::uint64_t cell = 0;
    for (int axis = Rank - 1; axis >= 0; --axis) {
      cell = cell * cells_along(window.domain, axis) + item[axis] / cell_[axis];
    }
    ++visits_.at(cell);
  }

  std::array<std::uint32_t, 3> cell_{1, 1, 1};
  std::vector<std::uint8_t> visits_;
};

template <int Rank>
void expect_covered_once(Index<Rank> domain, Block block, const DeviceLimits& card,
                         const Budgets& budgets) {
  const Plan<Rank> plan(domain, block, card, kKernel);
  Coverage<Rank> coverage(domain, block);
  std::uint64_t blocks = 0;
  for (const Launch<Rank>& launch : launches_of(plan, budgets)) {
    ASSERT_GT(launch.grid.blocks(), 0U);
    ASSERT_LE(launch.grid.x, std::min(card.grid[0], 65'535U));
    ASSERT_LE(launch.grid.y, std::min(card.grid[1], 65'535U));
    ASSERT_LE(launch.grid.blocks(), std::ranges::max(budgets));
    coverage.run(launch);
    blocks += launch.grid.blocks();
  }
  EXPECT_EQ(coverage.cells_not_visited_once(), 0);
  EXPECT_EQ(blocks, plan.blocks());
}

template <int Rank>
void expect_covered_once(Index<Rank> domain, Block block) {
  const Budgets changing{1000, 3, 200'000, 1, 70'000, 77};
  expect_covered_once(domain, block, kNewCard, {kNoBlockLimit});
  expect_covered_once(domain, block, kOldCard, {kNoBlockLimit});
  expect_covered_once(domain, block, kOldCard, changing);
  expect_covered_once(domain, block, kCardWithSmallGrids, changing);
}

TEST(Plan, Covers1270FacesBy625Rays) {
  expect_covered_once<2>({1270, 625}, {1, 128});
  expect_covered_once<2>({1270, 625}, {16, 16});
}

TEST(Plan, Covers108By84By84OnAGridWithoutZ) {
  expect_covered_once<3>({108, 84, 84}, {8, 8, 8});
  expect_covered_once<3>({108, 84, 84}, {2, 4, 64});
}

TEST(Plan, CoversMoreThan65535Faces) {
  for (const std::uint64_t faces : {65'535, 65'536, 140'001}) {
    expect_covered_once<2>({faces, 5}, {1, 4});
  }
}

TEST(Plan, CoversMoreThan65535BlocksOfRays) {
  expect_covered_once<2>({3, 65'535 * 4 + 1}, {1, 4});
  expect_covered_once<2>({3, 140'001 * 128 + 1}, {1, 128});
}

TEST(Plan, CoversALineThatWrapsIntoRows) {
  for (const std::uint64_t items : {65'535 * 2, 65'535 * 2 + 1, 999'983}) {
    expect_covered_once<1>({items}, {2});
  }
}

TEST(Plan, CoversMoreThan2To32Items) {
  constexpr std::uint64_t kItems = (std::uint64_t{1} << 32) + 1001;
  const Budgets changing{3'000'000, 70'000};
  expect_covered_once<1>({kItems}, {512}, kOldCard, changing);
  expect_covered_once<2>({1, kItems}, {1, 512}, kOldCard, changing);
  expect_covered_once<2>({70'001, 65'537}, {1, 512}, kOldCard, changing);
  expect_covered_once<3>({1627, 1627, 1627}, {8, 8, 8}, kOldCard, changing);
}

TEST(Plan, CoversOneItem) {
  expect_covered_once<1>({1}, {128});
  expect_covered_once<2>({1, 1}, {1, 128});
  expect_covered_once<3>({1, 1, 1}, {2, 4, 64});
}

TEST(Plan, HasNoLaunchForAnEmptyDomain) {
  EXPECT_FALSE(Plan<1>({0}, {128}, kOldCard, kKernel).next({}));
  EXPECT_FALSE(Plan<2>({0, 625}, {1, 128}, kOldCard, kKernel).next({}));
  EXPECT_FALSE(Plan<2>({1270, 0}, {1, 128}, kOldCard, kKernel).next({}));
  EXPECT_FALSE(Plan<3>({5, 0, 5}, {2, 4, 64}, kOldCard, kKernel).next({}));
  EXPECT_FALSE(Plan<3>({5, 5, 0}, {2, 4, 64}, kOldCard, kKernel).next({}));
}

TEST(Plan, PutsFacesAlongXAndRaysAlongY) {
  const auto launches =
      launches_of(Plan<2>({1270, 625}, {1, 128}, kOldCard, kKernel), {kNoBlockLimit});
  ASSERT_EQ(launches.size(), 1U);
  EXPECT_EQ(launches[0].grid.x, 1270U);
  EXPECT_EQ(launches[0].grid.y, 5U);
}

static_assert(!std::is_convertible_v<Grid, Block> && !std::is_convertible_v<Block, Grid>);

/// Why the old card cannot run a kernel in such blocks, or "" if it can.
template <int Rank = 3>
std::string refusal(Block block, const KernelAttributes& kernel = kKernel) {
  try {
    static_cast<void>(Plan<Rank>({}, block, kOldCard, kernel));
    return "";
  } catch (const LaunchError& error) {
    return error.what();
  }
}

TEST(Plan, RefusesTooManyThreadsInABlock) {
  EXPECT_THAT(refusal({18, 14, 14}), AllOf(HasSubstr("'probe'"), HasSubstr("(18, 14, 14)"),
                                           HasSubstr("512 threads per block")));
  for (const Block block : {Block{48, 48}, Block{512, 512}, Block{27, 19}}) {
    EXPECT_THAT(refusal(block), HasSubstr("512 threads per block"));
  }
}

TEST(Plan, RefusesABlockThatIsTooLongOnOneAxis) {
  EXPECT_THAT(refusal({513, 1, 1}), HasSubstr("512 for block dimension x"));
  EXPECT_THAT(refusal({1, 513, 1}), HasSubstr("512 for block dimension y"));
  EXPECT_THAT(refusal({1, 1, 512}), HasSubstr("64 for block dimension z"));
}

TEST(Plan, AcceptsBlocksAtTheLimits) {
  for (const Block block : {Block{512, 1, 1}, Block{1, 512, 1}, Block{2, 4, 64}}) {
    EXPECT_EQ(refusal(block), "");
  }
}

TEST(Plan, RefusesAnEmptyBlock) { EXPECT_THAT(refusal({8, 0}), HasSubstr("at least one thread")); }

TEST(Plan, RefusesABlockWithMoreDimensionsThanItsDomain) {
  EXPECT_THAT(refusal<1>({8, 8}), HasSubstr("only 1 dimension"));
  EXPECT_THAT(refusal<2>({8, 8, 8}), HasSubstr("only 2 dimension"));
}

TEST(Plan, RefusesTooManyRegisters) {
  EXPECT_EQ(refusal({512}, {"probe", 1024, 32}), "");
  EXPECT_THAT(refusal({512}, {"probe", 1024, 33}), HasSubstr("16384 registers per block"));
}

TEST(Plan, CountsRegistersByWholeWarps) {
  // 385 threads would need only 15,400, but they fill 13 warps of 1,280.
  EXPECT_EQ(refusal({384}, {"probe", 1024, 40}), "");
  EXPECT_THAT(refusal({385}, {"probe", 1024, 40}), HasSubstr("registers per block"));
}

TEST(Plan, RefusesMoreThreadsThanTheKernelWasCompiledFor) {
  EXPECT_THAT(refusal({256}, {"probe", 128, 16}),
              HasSubstr("128 threads per block for this kernel"));
}

TEST(Pace, BringsLaunchesToWithinATenthOfASecond) {
  for (const double seconds_per_block : {1e-8, 1e-5, 1e-3}) {
    for (std::uint64_t budget : {1U, 1'000'000'000U}) {
      const auto seconds = [&] { return static_cast<double>(budget) * seconds_per_block; };
      for (int launch = 0; launch < 10; ++launch) {
        budget = next_block_budget(budget, budget, seconds());
        EXPECT_LE(seconds(), 0.1);
      }
      EXPECT_GE(seconds(), 0.01);
    }
  }
}

TEST(Pace, KeepsItsBudgetAfterASmallQuickLaunch) {
  EXPECT_EQ(next_block_budget(1000, 3, 1e-4), 1000U);
}

TEST(Pace, GrowsByABoundedStepAfterALaunchTooShortToTime) {
  EXPECT_THAT(next_block_budget(1000, 1000, 0), AllOf(testing::Gt(1000U), testing::Le(100'000U)));
}

TEST(Pace, RunsEachItemOnceAndReportsRisingSharesUpToAll) {
  const Index<2> domain{1270, 625};
  const Block block{1, 128};
  Coverage<2> coverage(domain, block);
  std::vector<double> shares;
  run_paced(
      Plan<2>(domain, block, kOldCard, kKernel), {.first_blocks = 2, .least_blocks = 1},
      [&](const Launch<2>& launch) { coverage.run(launch); },
      [&](double share) { shares.push_back(share); });
  EXPECT_EQ(coverage.cells_not_visited_once(), 0);
  ASSERT_GT(shares.size(), 1U);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_EQ(shares.back(), 1);
}

}  // namespace
}  // namespace rayface::test
