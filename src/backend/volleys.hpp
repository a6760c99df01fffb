#pragma once

#include <functional>

#include "kernels/emit/ray_batch.hpp"
#include "rayface/query.hpp"

namespace rayface {

/// Told the share of a ray batch that is done.
using ShareDone = std::function<void(double)>;

/// What a ray costs against one through a tree, roughly: the first launch is sized by it.
inline std::uint64_t relative_ray_cost(std::uint64_t pairs, Method method) {
  constexpr std::uint64_t kPairsPerTreeWalk = 16;
  return method == Method::brute ? 1 + pairs / kPairsPerTreeWalk : 1;
}

}  // namespace rayface
