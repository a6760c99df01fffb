// Reading and judging the results of `count`.
#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "rayface/count.hpp"

namespace rayface::test {

/// Some of a number of rays.
struct Share {
  std::uint64_t hits, rays;
};

/// Whether a share is within five binomial standard errors of `expected`, plus the `doubt` in that
/// value. A share of 0 or 1 has no variance, and so must be exact.
[[nodiscard]] testing::AssertionResult is_about(Share share, double expected, double doubt = 0);

/// A count with its per-ray table.
struct HitTable {
  HitTable(const Scene& scene, CountOptions options);

  /// The face that each ray of a row hit.
  [[nodiscard]] std::span<const std::int32_t> row(std::size_t index) const;

  /// The rays of a row that ended on a face, or were kEscaped.
  [[nodiscard]] Share share(std::size_t from, std::int32_t to) const;

  std::uint64_t rays;
  std::vector<std::int32_t> faces;
  /// How many pieces the table came in.
  int pieces = 0;
  Counts counts;
};

[[nodiscard]] std::uint64_t total(std::span<const std::uint64_t> column);

[[nodiscard]] testing::AssertionResult same_counts(const Counts& a, const Counts& b);

/// Whether the counts and every ray's face are the same.
[[nodiscard]] testing::AssertionResult same_hits(const HitTable& a, const HitTable& b);

/// Whether rays were shot, and every one of them was received by a front.
[[nodiscard]] testing::AssertionResult all_end_on_fronts(const Counts& counts);

/// Whether rays were shot, and none of them met a face.
[[nodiscard]] testing::AssertionResult all_escape(const Counts& counts);

}  // namespace rayface::test
