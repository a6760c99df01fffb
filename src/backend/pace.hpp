// Keeps launches short, whatever the card and the scene: a display stays responsive, no watchdog
// fires, and progress is reported often.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>

#include "backend/plan.hpp"

namespace rayface {

/// The blocks for the next launch, given how long the last took. The aim leaves room for rays that
/// cost three times as much before a launch takes 0.1 s.
inline std::uint64_t next_block_budget(std::uint64_t budget, std::uint64_t blocks, double seconds) {
  constexpr double kAimSeconds = 0.03;
  constexpr double kMaxGrowth = 8;
  const double fitting = static_cast<double>(blocks) * std::min(kAimSeconds / seconds, kMaxGrowth);
  // A launch that was small for want of work, and quick, says nothing against the budget.
  const auto measured = static_cast<std::uint64_t>(fitting);
  return seconds < kAimSeconds ? std::max(measured, budget) : measured;
}

struct Pace {
  /// The budget of the first launch.
  std::uint64_t first_blocks;
  /// As many as run at once. A smaller launch would be no shorter.
  std::uint64_t least_blocks;
  std::uint64_t most_blocks = UINT64_MAX;
};

/// Calls `run(Launch)`, which must wait for its work, for each launch of the plan, and then
/// `report(share of the plan that is done)`.
template <int Rank, class Run, class Report>
void run_paced(const Plan<Rank>& plan, Pace pace, Run run, const Report& report) {
  using Clock = std::chrono::steady_clock;
  std::uint64_t budget = pace.first_blocks;
  std::uint64_t done = 0;
  std::optional<Launch<Rank>> launch;
  while ((launch =
              plan.next(launch, std::max(std::min(budget, pace.most_blocks), pace.least_blocks)))) {
    const auto start = Clock::now();
    run(*launch);
    const std::chrono::duration<double> elapsed = Clock::now() - start;
    budget = next_block_budget(budget, launch->grid.blocks(), elapsed.count());
    done += launch->grid.blocks();
    report(static_cast<double>(done) / static_cast<double>(plan.blocks()));
  }
}

}  // namespace rayface
