#pragma once

#include <cstdint>

#include "kernels/math/portable.hpp"

namespace rayface {

/// Mixes `value` into `state`: a step and the finaliser of SplitMix64 (Steele, Lea and Flood 2014).
RF_INLINE std::uint64_t hash(std::uint64_t state, std::uint64_t value) {
  std::uint64_t bits = state + (value + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

}  // namespace rayface
