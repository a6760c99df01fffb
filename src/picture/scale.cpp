#include "picture/scale.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "picture/sample.hpp"

namespace rayface::picture {
namespace {

/// The share of the sample, at each end, that may lie off the bar.
constexpr double kOutliers = 0.005;
/// The same for values that lie far from all the rest.
constexpr double kBeyondBulk = 0.05;

/// 1, 2 or 5 times a power of ten, which goes from four to ten times into `span`.
double round_step(double span) {
  const double power = std::pow(10.0, std::floor(std::log10(span / 4)));
  const double multiple = span / 4 / power;
  return power * (multiple >= 5 ? 5 : multiple >= 2 ? 2 : 1);
}

/// Whether two values differ by more than rounding.
bool differ(double low, double high) { return high - low > 1e-7 * std::max(-low, high); }

/// Moves each end outward to a tick that is near.
Scale with_round_ends(double low, double high) {
  const double step = round_step(high - low);
  const auto round_up = [step](double end) {
    const double tick = std::ceil(end / step - 1e-6) * step;
    return tick - end < 0.5 * step ? tick : end;
  };
  return {-round_up(-low), round_up(high)};
}

Scale linear_scale(std::span<const double> sorted) {
  double low = quantile(sorted, kOutliers);
  double high = quantile(sorted, 1 - kOutliers);
  // A small part far from the rest, as a stove is in a room, must not leave the rest one colour.
  const double bulk_low = quantile(sorted, kBeyondBulk);
  const double bulk_high = quantile(sorted, 1 - kBeyondBulk);
  if (differ(bulk_low, bulk_high)) {
    low = std::max(low, bulk_low - (bulk_high - bulk_low) / 2);
    high = std::min(high, bulk_high + (bulk_high - bulk_low) / 2);
  }
  // The extremes come in if they cost little, or if they are all that differs.
  const double reach = differ(low, high) ? (high - low) / 4 : HUGE_VAL;
  if (low - sorted.front() <= reach) low = sorted.front();
  if (sorted.back() - high <= reach) high = sorted.back();

  if (!differ(low, high)) {
    return high == 0 ? Scale{} : with_round_ends(std::min(low, 0.0), std::max(high, 0.0));
  }
  const double most = std::max(-low, high);
  if (std::min(-low, high) > 0.02 * most) return with_round_ends(-most, most);
  return with_round_ends(low, high);
}

}  // namespace

Scale Scale::fitted_to(std::vector<double> sample) {
  if (sample.empty()) return {};
  std::ranges::sort(sample);
  const std::span<const double> positive(std::ranges::upper_bound(sample, 0.0), sample.end());
  if (sample.front() < 0 || positive.empty()) return linear_scale(sample);

  const double high = quantile(positive, 1 - kOutliers);
  if (high < 50 * quantile(positive, 0.3)) return linear_scale(sample);
  return {std::max(quantile(positive, 0.02), 1e-6 * high), high, true};
}

double Scale::level(double value) const {
  if (!logarithmic) return (value - low) / (high - low);
  return std::log(std::max(value, low) / low) / std::log(high / low);
}

std::vector<double> Scale::ticks() const {
  const auto place = [&](double value) { return logarithmic ? std::log10(value) : value; };
  const double step = logarithmic ? 1 : round_step(high - low);
  const double first = std::ceil(place(low) / step - 1e-6);
  const double last = std::floor(place(high) / step + 1e-6);
  std::vector<double> ticks;
  for (int i = 0; i <= last - first; ++i) {
    ticks.push_back(logarithmic ? std::pow(10.0, first + i) : (first + i) * step);
  }
  return ticks;
}

}  // namespace rayface::picture
