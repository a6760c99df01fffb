#pragma once

#include "backend/executor.hpp"
#include "kernels/math/morton.hpp"

namespace rayface {

struct SpatialOrder {
  Buffer<std::uint32_t> numbers;
  /// The place of each along the curve, ascending.
  Buffer<std::uint64_t> codes;
};

/// The numbers below `count`, sorted along the Z-order curve by `position(number)`.
template <Executor E, class Position>
SpatialOrder spatial_order(E& executor, std::size_t count, Position position) {
  SpatialOrder order{executor.template allocate<std::uint32_t>(count),
                     executor.template allocate<std::uint64_t>(count)};
  std::uint64_t* const code = order.codes.data();
  std::uint32_t* const number = order.numbers.data();
  executor.for_each("morton codes", count, [=] RF_SHARED(std::uint32_t i) {
    code[i] = morton_code(position(i));
    number[i] = i;
  });
  executor.sort_by_key(code, number, count);
  return order;
}

}  // namespace rayface
