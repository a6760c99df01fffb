// Which of a round's rays belong to a range of faces, and how the parts add up again on the host.
//
// A row is shot whole by the part that has its first face. But one large object may hold most of a
// round's rays, so such a row is *shared*: each part shoots from its own faces. A standard error
// comes from whole replicates, so those parts keep a count for each replicate and column.
#pragma once

#include "query/factors/layout.hpp"

namespace rayface::factors {

/// The rays of each row that one part has a hand in.
struct PartPlan {
  PartPlan(const Layout& layout, std::span<const std::uint64_t> rays, const FaceRange& faces);

  /// Where a shared row's counts of one replicate begin in FactorPart::shared_hits.
  [[nodiscard]] std::size_t place_of(std::uint32_t row, std::uint32_t replicate) const;
  [[nodiscard]] std::size_t shared_size() const;

  std::uint32_t columns;
  /// In ascending order.
  std::vector<std::uint32_t> shared_rows;
  /// For each row, its rays if the part shoots it alone, and if it is shared.
  std::vector<std::uint64_t> alone, shared;
};

/// As FactorPart has it. `geometry` is as ViewFactors has it.
[[nodiscard]] std::uint64_t job_of(const Layout& layout, std::uint64_t geometry, std::uint64_t seed,
                                   std::uint64_t round);

/// Moves the shared rows to the first part, as if it had shot them alone. Throws InputError unless
/// the parts hold each ray of the round once.
void join_parts(std::vector<FactorPart>& parts, const Layout& layout, std::size_t face_count,
                std::span<const std::uint64_t> rays);

}  // namespace rayface::factors
