#pragma once

#include <cstdint>

#include "rayface/query.hpp"
#include "rayface/view_factors.hpp"

// What `radiosity` and `thermal` share: the view factors between faces, and the solver. Their
// results depend on the mesh and the options alone, bit for bit.

namespace rayface {

/// The tightest residual that double precision can be relied on to reach.
inline constexpr double kMinResidual = 1e-13;

struct ExchangeOptions {
  /// Gives the back of each face a row of its own: 2f is the front of face f, and 2f + 1 its back.
  bool two_sided = false;
  /// The rays of an ordinary face; large and bright ones shoot more. If 0, `usual_exchange_rays`.
  std::uint64_t rays = 0;
  /// If not 0, takes the place of `rays`: no view factor's standard error will be larger.
  double tolerance = 0;
  std::uint64_t seed = 0;
  /// If set, is used in place of any rays. It must be this scene's, by face, complete and not
  /// raw. It may be per whole or per open area.
  const ViewFactors* matrix = nullptr;
  /// The solver stops when the error in its equations is this share of what it was at the start.
  double residual = 1e-9;
  Progress progress{};
};

/// 1,024, but more for a small scene and down to 256 for a large one.
[[nodiscard]] std::uint64_t usual_exchange_rays(std::uint64_t rows);

/// How a solution was reached.
struct ExchangeReport {
  /// The view factors that are not 0.
  std::uint64_t entries = 0;
  /// The solver's steps, and the residual that they reached.
  int steps = 0;
  double residual = 0;
  /// All the rays that were traced, with those of the trial run.
  std::uint64_t rays = 0;
  LaunchStats launch_stats;
  double solve_seconds = 0;
};

}  // namespace rayface
