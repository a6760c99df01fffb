#pragma once

#include <functional>

#include "kernels/emit/volley.hpp"
#include "rayface/query.hpp"

namespace rayface {

/// Told the share of a volley that is done.
using VolleyProgress = std::function<void(double)>;

/// What a ray costs against one through a tree, roughly: the first launch is sized by it.
inline std::uint64_t relative_ray_cost(std::uint64_t pairs, Method method) {
  constexpr std::uint64_t kPairsPerTreeWalk = 16;
  return method == Method::brute ? 1 + pairs / kPairsPerTreeWalk : 1;
}

}  // namespace rayface
