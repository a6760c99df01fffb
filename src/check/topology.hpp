#pragma once

#include <cstdint>
#include <vector>

#include "check/model.hpp"

namespace rayface::checking {

/// Faces in groups, which are numbered in the order of their first faces.
struct Grouping {
  std::vector<std::uint32_t> of_face;
  std::vector<double> area;

  [[nodiscard]] std::size_t size() const { return area.size(); }
};

/// How the faces hang together. Only an edge of exactly two faces tells how they should be wound.
struct Topology {
  explicit Topology(const Model& model);

  /// Joined by edges along which they agree.
  Grouping pieces;
  /// Pieces, joined by edges along which they disagree.
  Grouping components;
  /// Components, joined by any vertex.
  Grouping parts;
  /// Turning these faces, the lesser part of each component, would make all its pieces agree.
  Flags dissenting;
  /// The corners at which an edge of only one face starts.
  std::vector<std::uint32_t> open_edges;
};

}  // namespace rayface::checking
