#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "backend/backend.hpp"
#include "kernels/math/portable.hpp"
#include "rayface/view_factors.hpp"
#include "solve/equations.hpp"

namespace rayface::factors {
struct FactorRows;
}

namespace rayface::solve {

/// Told the steps taken and the largest residual, before each step. Returns whether to take it.
using KeepGoing = std::function<bool(int steps, double residual)>;

/// The exchange areas between rows, A_i F_ij, on a back end. They are symmetric, and in a unit of
/// their own. It must not outlive the back end that made it.
class Enclosure {
 public:
  /// Where a row's view ends. The three add up to its open area.
  struct View {
    double faces = 0, escaped = 0, backs = 0;

    [[nodiscard]] RF_INLINE double whole() const { return faces + escaped + backs; }

    /// The area over which its irradiance is the mean.
    [[nodiscard]] RF_INLINE double taking_part(bool backs_are_black) const {
      return backs_are_black ? whole() : faces + escaped;
    }
  };

  virtual ~Enclosure() = default;

  /// Solves the equations until the residual is down to `goal`, and returns the irradiance, in the
  /// order of their `source`.
  [[nodiscard]] virtual Values<double> irradiance(const Equations& equations, double goal,
                                                  const KeepGoing& keep_going) const = 0;

  /// Each row's mark is 0 or 1. Marks too the rows from which a chain of views leads to one.
  virtual void mark_connected(std::span<std::uint8_t> marks) const = 0;

  /// For each row.
  std::vector<View> views;
  std::uint64_t entries = 0;
};

[[nodiscard]] std::unique_ptr<Enclosure> enclose(CpuBackend& backend,
                                                 const factors::FactorRows& rows,
                                                 std::span<const double> areas);
[[nodiscard]] std::unique_ptr<Enclosure> enclose(CudaBackend& backend,
                                                 const factors::FactorRows& rows,
                                                 std::span<const double> areas);

/// The matrix must be well formed.
[[nodiscard]] std::unique_ptr<Enclosure> enclose(CpuBackend& backend, const ViewFactors& matrix);
[[nodiscard]] std::unique_ptr<Enclosure> enclose(CudaBackend& backend, const ViewFactors& matrix);

}  // namespace rayface::solve
