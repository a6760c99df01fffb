#pragma once

#include "backend/executor.hpp"

namespace rayface {

/// Adds up `term(i)`, which is called once for each i below `count`, into the first item of a
/// buffer, where later steps can read it without a wait. The order of the additions depends on
/// `count` alone, so every back end gets the same bits.
template <class Sum = double, Executor E, class Term>
Buffer<Sum> total_in_place(E& executor, std::size_t count, Term term) {
  // Each thread of a GPU adds few terms, since it waits for each.
  constexpr std::size_t kFirstTerms = 2;
  constexpr std::size_t kLaterTerms = 20;
  std::size_t width = count / kFirstTerms + 1;
  Buffer<Sum> buffer = executor.template allocate<Sum>(width);
  Sum* const sums = buffer.data();
  executor.for_each("sum terms", width, [=] RF_SHARED(std::size_t first) {
    Sum sum{};
    for (std::size_t i = first; i < count; i += width) sum = sum + term(i);
    sums[first] = sum;
  });
  while (width > 1) {
    const std::size_t last_width = std::exchange(width, (width - 1) / kLaterTerms + 1);
    executor.for_each("join sums", width, [=] RF_SHARED(std::size_t first) {
      Sum sum{};
      for (std::size_t i = first; i < last_width; i += width) sum = sum + sums[i];
      sums[first] = sum;
    });
  }
  return buffer;
}

/// The same sum, on the host.
template <class Sum = double, Executor E, class Term>
Sum total(E& executor, std::size_t count, Term term) {
  return read_back(executor, total_in_place<Sum>(executor, count, term).data());
}

}  // namespace rayface
