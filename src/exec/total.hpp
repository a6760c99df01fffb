#pragma once

#include <array>
#include <numeric>

#include "exec/buffer.hpp"
#include "kernels/math/lanes.hpp"

namespace rayface {

/// The sum of `term(i)`, which is called once for each i below `count`. The order of the additions
/// depends on `count` alone, so every back end gets the same bits.
template <class Sum = double, class Executor, class Term>
Sum total(Executor& executor, std::size_t count, Term term) {
  constexpr std::size_t kWidth = 128;
  const std::size_t width = min(count, kWidth * kWidth);
  const auto scratch = executor.template allocate<Sum>(width + kWidth);
  Sum* const wide = scratch.data();
  Sum* const narrow = wide + width;
  executor.for_each("sum terms", width, [=] RF_SHARED(std::size_t first) {
    Sum sum{};
    for (std::size_t i = first; i < count; i += width) sum = sum + term(i);
    wide[first] = sum;
  });
  executor.for_each("join sums", kWidth, [=] RF_SHARED(std::size_t first) {
    Sum sum{};
    for (std::size_t i = first; i < width; i += kWidth) sum = sum + wide[i];
    narrow[first] = sum;
  });
  std::array<Sum, kWidth> sums{};
  executor.copy(narrow, kWidth, sums.data());
  return std::accumulate(sums.begin(), sums.end(), Sum{});
}

}  // namespace rayface
