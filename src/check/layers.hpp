#pragma once

#include <cstdint>
#include <vector>

#include "check/model.hpp"
#include "check/prober.hpp"

namespace rayface::checking {

/// What shares a face's plane, as rays find it at a sample of its points.
struct Layering {
  /// A larger face under it, which points the same way, or kNone.
  std::uint32_t lies_on = kNone;
  /// All of it lies on such faces.
  bool lies_wholly = false;
  /// Most of it is back to back with other faces.
  bool is_backed = false;
};

[[nodiscard]] std::vector<Layering> find_layers(const Model& model, const Prober& prober,
                                                std::uint64_t seed);

}  // namespace rayface::checking
