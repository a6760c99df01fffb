#pragma once

#include "query/factors/layout.hpp"

namespace rayface::factors {

/// The rays of each row when their number is fixed at `rays_per_face`.
[[nodiscard]] std::vector<std::uint64_t> fixed_rays(const Layout& layout,
                                                    std::uint64_t rays_per_face);

/// The next number of the form 2^k or 3 * 2^k, so that replicates are whole nets and many rows
/// share a ray batch.
[[nodiscard]] std::uint64_t round_up(std::uint64_t rays);

/// The fewest rays with which a row can be trusted to meet a tolerance.
[[nodiscard]] std::uint64_t fewest_rays(double tolerance);

/// Decides the rounds of rays that meet a tolerance.
///
/// A rule that stops when the rays so far look good favours lucky rays. So a trial round, which is
/// thrown away, sizes the main one. Further rounds only top up the rows that it found too easy.
class Budget {
 public:
  /// Each row will shoot at least its `least_rays`, which must outlive the budget.
  Budget(const Layout& layout, const ViewFactorOptions& options,
         std::span<const std::uint64_t> least_rays);

  /// The rays of each row in the trial round.
  [[nodiscard]] std::vector<std::uint64_t> trial() const;
  /// Grants the rays of the next round, given each row's demand. Empty if there is none to shoot.
  [[nodiscard]] std::vector<std::uint64_t> grant(std::span<const std::uint64_t> demand);

  /// For each row, all that has been granted.
  [[nodiscard]] const std::vector<std::uint64_t>& spent() const { return spent_; }
  /// Whether the last `grant` had to refuse a row.
  [[nodiscard]] bool capped() const { return capped_; }

 private:
  const Layout& layout_;
  std::span<const std::uint64_t> least_of_row_;
  std::uint64_t least_, most_;
  std::vector<std::uint64_t> spent_;
  bool capped_ = false;
};

/// The rays that each row will shoot at least, given those that `estimate_by_hits` is handed.
[[nodiscard]] std::vector<std::uint64_t> least_rays(const Layout& layout,
                                                    const ViewFactorOptions& options,
                                                    std::vector<std::uint64_t> rays);

/// A row has no more entries than columns, and no more than rays.
[[nodiscard]] std::uint64_t most_entries(const Layout& layout, std::span<const std::uint64_t> rays);

/// Keeps the rays of a few rows from all over the scene, and sets the rest to 0.
[[nodiscard]] std::vector<std::uint64_t> sample_of(const Layout& layout,
                                                   std::span<const std::uint64_t> rays);

}  // namespace rayface::factors
