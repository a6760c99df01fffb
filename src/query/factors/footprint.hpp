// The memory that a matrix will take, predicted before its rays are shot.
#pragma once

#include <cstdint>
#include <string>

#include "query/factors/sparse/matrix.hpp"

namespace rayface::factors {

/// What to change, for a matrix that is too large.
inline constexpr const char* kMakeItSmaller =
    "use fewer rays or a wider tolerance, group or choose the surfaces, or write a raw matrix as "
    "CSV, which holds few rows in memory at a time";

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

/// Refuses a matrix that an executor cannot make.
template <Executor E>
void require_memory_for(E& executor, const Footprint& footprint, const char* advice) {
  executor.require_memory(footprint.working_bytes(), footprint.name(), advice);
  require_indexable(footprint.entries, footprint.rows);
}

/// Refuses to go on with a matrix that the host cannot finish. It holds the entries already.
void require_memory_to_finish(const Footprint& so_far);

}  // namespace rayface::factors
