// The exchange of diffuse radiation, whether light or heat. Each row obeys
//
//   radiosity = source + reflectance * irradiance
//
// and its irradiance is the mean radiosity of what it sees.
#pragma once

#include "rayface/exchange.hpp"
#include "solve/enclosure.hpp"

namespace rayface::solve {

/// The rows that take part: all but the blockers, which come last.
[[nodiscard]] std::size_t exchange_rows(const Mesh& mesh, bool two_sided);

struct Equations {
  std::vector<Channels> source, reflectance;
  /// The radiosity of all that lies beyond the mesh.
  Channels surroundings{};
  /// If not, the part of a row that sees backs takes no part, and irradiance is that of the rest.
  bool backs_are_black = true;
};

struct Solution {
  std::vector<Channels> irradiance;
  /// For each row, as shares of 1. All are 0 for a row without area.
  std::vector<Enclosure::View> views;
  ExchangeReport report;
};

/// Fits the equations to what the rays have found, or throws. It is called for each round of rays.
using Adapt = std::function<void(const Enclosure&, Equations&)>;

/// Traces a trial round that finds the bright faces, and then the round that counts.
[[nodiscard]] Solution exchange(const Scene& scene, const ExchangeOptions& options,
                                Equations& equations, const Adapt& adapt);

/// Marks in each channel, with 1, the rows from which a chain of views leads to one that is marked.
[[nodiscard]] std::vector<Channels> spread(const Enclosure& enclosure, std::vector<Channels> marks);

}  // namespace rayface::solve
