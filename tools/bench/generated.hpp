// Scenes of the kinds on which a tracer's speed tends to fall.
#pragma once

#include <cstdint>
#include <span>

#include "shapes/shapes.hpp"

namespace rayface::bench {

inline constexpr std::uint64_t kUsualRays = 1024;

/// A scene, or one square of a large one.
struct Tile {
  /// About how many it has.
  int faces;
  int column = 0, row = 0;
};

struct Generator {
  const char* name;
  shapes::Shape (*make)(Tile);
  /// Whether no ray may escape.
  bool closed = false;
  std::uint64_t rays = kUsualRays;
  /// Whether it can be made in tiles, side by side and on all cores.
  bool tiled = false;
};

[[nodiscard]] std::span<const Generator> generators();

}  // namespace rayface::bench
