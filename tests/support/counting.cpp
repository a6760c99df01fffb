#include "support/counting.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace rayface::test {
namespace {

using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

constexpr std::array kColumns{std::pair{"rays", &Counts::rays},
                              std::pair{"hit_front", &Counts::hit_front},
                              std::pair{"hit_back", &Counts::hit_back},
                              std::pair{"escaped", &Counts::escaped},
                              std::pair{"received_front", &Counts::received_front},
                              std::pair{"received_back", &Counts::received_back}};

template <class T>
AssertionResult same_entries(const char* name, const std::vector<T>& a, const std::vector<T>& b) {
  if (a.size() != b.size()) {
    return AssertionFailure() << name << " has " << a.size() << " entries against " << b.size();
  }
  const auto [in_a, in_b] = std::ranges::mismatch(a, b);
  if (in_a == a.end()) return AssertionSuccess();
  return AssertionFailure() << name << "[" << in_a - a.begin() << "] is " << *in_a << " against "
                            << *in_b;
}

/// Whether rays were shot, and so many of them ended on fronts and all others escaped.
AssertionResult totals_are(const Counts& counts, std::uint64_t on_fronts) {
  const std::uint64_t rays = total(counts.rays);
  AssertionResult result(rays > 0 && total(counts.hit_front) == on_fronts &&
                         total(counts.received_front) == on_fronts &&
                         total(counts.escaped) == rays - on_fronts && total(counts.hit_back) == 0 &&
                         total(counts.received_back) == 0);
  for (const auto& [name, column] : kColumns)
    result << name << " " << total(counts.*column) << "; ";
  return result;
}

}  // namespace

AssertionResult is_about(Share share, double expected, double doubt) {
  const auto rays = static_cast<double>(share.rays);
  const double found = static_cast<double>(share.hits) / rays;
  const double tolerance = 5 * std::sqrt(expected * (1 - expected) / rays) + doubt;
  return AssertionResult(std::abs(found - expected) <= tolerance)
         << share.hits << " of " << share.rays << " is " << found << ", against " << expected
         << " +- " << tolerance;
}

HitTable::HitTable(const Scene& scene, CountOptions options) : rays(options.rays) {
  options.per_ray = [this](std::span<const std::int32_t> piece) {
    faces.insert(faces.end(), piece.begin(), piece.end());
    ++pieces;
  };
  counts = count(scene, options);
}

std::span<const std::int32_t> HitTable::row(std::size_t index) const {
  return std::span(faces).subspan(index * rays, rays);
}

Share HitTable::share(std::size_t from, std::int32_t to) const {
  return {static_cast<std::uint64_t>(std::ranges::count(row(from), to)), rays};
}

std::uint64_t total(std::span<const std::uint64_t> column) {
  return std::reduce(column.begin(), column.end());
}

AssertionResult same_counts(const Counts& a, const Counts& b) {
  for (const auto& [name, column] : kColumns) {
    if (AssertionResult same = same_entries(name, a.*column, b.*column); !same) return same;
  }
  return AssertionSuccess();
}

AssertionResult same_hits(const HitTable& a, const HitTable& b) {
  const AssertionResult same = same_entries("the per-ray table", a.faces, b.faces);
  return same ? same_counts(a.counts, b.counts) : same;
}

AssertionResult all_end_on_fronts(const Counts& counts) {
  return totals_are(counts, total(counts.rays));
}

AssertionResult all_escape(const Counts& counts) { return totals_are(counts, 0); }

}  // namespace rayface::test
