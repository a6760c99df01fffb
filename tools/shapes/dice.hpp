#pragma once

#include <cstdint>

#include "kernels/math/hash.hpp"
#include "kernels/math/vec3.hpp"

namespace rayface::shapes {

/// Random numbers that, unlike the standard distributions', are the same with every library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : seed_(hash(seed, 0)) {}

  /// From -1 to 1.
  double number() { return static_cast<double>(hash(seed_, throws_++)) * 0x1p-63 - 1; }
  Vec3d point() { return {number(), number(), number()}; }

 private:
  std::uint64_t seed_;
  std::uint64_t throws_ = 0;
};

}  // namespace rayface::shapes
