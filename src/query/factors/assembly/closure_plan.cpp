#include "query/factors/assembly/closure_plan.hpp"

#include <algorithm>
#include <functional>

#include "backend/logger.hpp"

namespace rayface::factors {
namespace {

/// Moving the entries takes about as long as so many steps.
constexpr int kStepsInMove = 6;
constexpr int kMostStepsInPass = 256;

/// While entries meet their bounds, a pass falls short of its goal, and a far one would be wasted.
constexpr double kTrialGain = 3000;
constexpr double kLastGoal = kClosed / 2;

/// Real scenes close in 50 to 200 steps. A small matrix may take many more, as a flat room does.
int step_allowance(std::size_t entries, Correction correction) {
  const bool quick = correction == Correction::quick;
  const std::size_t work = std::size_t{1} << (quick ? 26 : 31);
  return static_cast<int>(std::clamp<std::size_t>(work / (entries + 1), quick ? 18 : 512, 4096));
}

}  // namespace

ClosurePlan::ClosurePlan(std::size_t entries, Correction correction)
    : steps_left_(step_allowance(entries, correction)) {}

std::optional<Pass> ClosurePlan::next(double misclosure) {
  logger()->debug("closing rows: {:.2g} off, with {} steps left", misclosure, steps_left_);
  steps_left_ -= kStepsInMove;
  // A few rows that cannot close stall the rest. One pass to the last goal closes those.
  const bool has_stalled = passes_ > 0 && misclosure > last_misclosure_ / 2;
  if (misclosure <= kClosed || steps_left_ <= 0 || (has_stalled && last_goal_ == kLastGoal)) {
    return std::nullopt;
  }
  const bool has_settled = passes_ > 0 && misclosure <= 2 * last_goal_;
  last_goal_ =
      has_settled || has_stalled ? kLastGoal : std::max(misclosure / kTrialGain, kLastGoal);
  last_misclosure_ = misclosure;
  ++passes_;
  return Pass{last_goal_, std::min(steps_left_, kMostStepsInPass)};
}

std::vector<std::uint32_t> beyond_noise(std::span<const float> scores) {
  constexpr float kMostNoise = 10;
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < scores.size(); ++row) {
    if (scores[row] > kMostNoise) rows.push_back(row);
  }
  std::ranges::stable_sort(rows, std::greater(), [&](std::uint32_t row) { return scores[row]; });
  return rows;
}

}  // namespace rayface::factors
