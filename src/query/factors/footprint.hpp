// The memory that a matrix will take, judged before its rays are shot.
#pragma once

#include <string>

#include "query/factors/layout.hpp"

namespace rayface::factors {

/// What to change, for a matrix that is too large.
inline constexpr const char* kMakeItSmaller =
    "use fewer rays or a wider tolerance, group or choose the surfaces, or write a raw matrix as "
    "CSV, which needs no room for all its rows";

/// The same, for the matrix of a solver.
inline constexpr const char* kSolveSmaller =
    "use fewer rays, a wider tolerance or larger patches, or a back end with more memory";

struct Footprint {
  /// Before pooling.
  std::uint64_t entries;
  std::uint32_t rows;
  bool raw;

  /// At the peak of the work.
  [[nodiscard]] std::uint64_t working_bytes() const;
  [[nodiscard]] std::uint64_t result_bytes() const;
  /// To begin a message with.
  [[nodiscard]] std::string name() const;
};

/// Throws InputError if a matrix of so many entries and rows cannot be indexed in 32 bits.
void require_indexable(std::uint64_t entries, std::uint64_t rows);

/// Refuses a matrix that an executor cannot make.
template <class Executor>
void require_room(Executor& executor, const Footprint& footprint, const char* advice) {
  executor.require_memory(footprint.working_bytes(), footprint.name(), advice);
  require_indexable(footprint.entries, footprint.rows);
}

/// Refuses to go on with a matrix that the host cannot finish. It holds the entries already.
void require_memory_to_finish(const Footprint& so_far);

/// The rays that each row will shoot at least, given those that `shoot_rows` is handed.
[[nodiscard]] std::vector<std::uint64_t> least_rays(const Layout& layout,
                                                    const ViewFactorOptions& options,
                                                    std::vector<std::uint64_t> rays);

/// A row has no more entries than columns, and no more than rays.
[[nodiscard]] std::uint64_t most_entries(const Layout& layout, std::span<const std::uint64_t> rays);

/// Keeps the rays of a few rows from all over the scene, and sets the rest to 0.
[[nodiscard]] std::vector<std::uint64_t> sample_of(const Layout& layout,
                                                   std::span<const std::uint64_t> rays);

}  // namespace rayface::factors
