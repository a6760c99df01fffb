// Scenes of the kinds on which a tracer's speed tends to fall.
#pragma once

#include <cstdint>
#include <span>

#include "shapes/shapes.hpp"

namespace rayface::bench {

inline constexpr std::uint64_t kUsualRays = 1024;

struct Generator {
  const char* name;
  /// Makes a scene of about so many faces.
  shapes::Shape (*make)(int faces);
  /// Whether no ray may escape.
  bool closed = false;
  std::uint64_t rays = kUsualRays;
};

[[nodiscard]] std::span<const Generator> generators();

}  // namespace rayface::bench
