// Traces the rays for an exchange of light or heat, and solves its equations.
#pragma once

#include "rayface/exchange.hpp"
#include "solve/enclosure.hpp"

namespace rayface::solve {

/// The rows that take part: all but the blockers, which come last.
[[nodiscard]] std::size_t exchange_rows(const Mesh& mesh, bool two_sided);

struct Solution {
  /// In the order of Equations::source.
  Values<double> irradiance;
  /// For each row, as shares of 1. All are 0 for a row without open area.
  std::vector<Enclosure::View> views;
  ExchangeReport report;
};

/// Fits the equations to what the rays have found, or throws. It is called for each round of rays.
using Adapt = std::function<void(const Enclosure&, Equations&)>;

/// Traces a trial round that finds the bright faces, and then the round that counts.
[[nodiscard]] Solution exchange(const Scene& scene, const ExchangeOptions& options,
                                Equations& equations, const Adapt& adapt);

}  // namespace rayface::solve
