#pragma once

#include <cstdint>
#include <vector>

#include "kernels/emit/samples.hpp"

namespace rayface {

/// The table behind `Samples`: Owen-scrambled 4-D Sobol points, ordered so that neighbours in the
/// table have neighbouring directions. Rays that are traced together then take the same paths.
[[nodiscard]] std::vector<Sample> make_sample_table(std::uint64_t rays, std::uint64_t seed);

}  // namespace rayface
