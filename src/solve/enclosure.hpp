#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "query/shooters.hpp"
#include "rayface/view_factors.hpp"
#include "solve/channels.hpp"

namespace rayface::factors {
struct FactorRows;
}

namespace rayface::solve {

/// Told the steps taken and the largest residual, before each step. Returns whether to take it.
using KeepGoing = std::function<bool(int steps, double residual)>;

/// The exchange areas between rows, A_i F_ij, on a back end. They are symmetric, and in a unit of
/// their own. It must not outlive the shooter that made it.
class Enclosure {
 public:
  /// Where a row's view ends. The three add up to its area.
  struct View {
    double faces = 0, escaped = 0, backs = 0;

    [[nodiscard]] double whole() const { return faces + escaped + backs; }
  };

  virtual ~Enclosure() = default;

  /// For each row, the sum over all rows of their exchange area times their value. The values must
  /// be within the range of float.
  [[nodiscard]] virtual std::vector<Channels> gather(std::span<const Channels> values) const = 0;

  /// Solves x = gain * (arriving + gather(x)) until the residual is down to `goal`.
  [[nodiscard]] virtual std::vector<Channels> reflect(std::span<const Channels> gain,
                                                      std::span<const Channels> arriving,
                                                      double goal,
                                                      const KeepGoing& keep_going) const = 0;

  /// For each row.
  std::vector<View> views;
  std::uint64_t entries = 0;
};

[[nodiscard]] std::unique_ptr<Enclosure> enclose(CpuShooter& shooter,
                                                 const factors::FactorRows& rows,
                                                 std::span<const double> areas);
[[nodiscard]] std::unique_ptr<Enclosure> enclose(CudaShooter& shooter,
                                                 const factors::FactorRows& rows,
                                                 std::span<const double> areas);

/// The matrix must be well formed.
[[nodiscard]] std::unique_ptr<Enclosure> enclose(CpuShooter& shooter, const ViewFactors& matrix);
[[nodiscard]] std::unique_ptr<Enclosure> enclose(CudaShooter& shooter, const ViewFactors& matrix);

}  // namespace rayface::solve
