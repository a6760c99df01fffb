#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

#include "backend/host_memory.hpp"
#include "backend/threads.hpp"
#include "rayface/table.hpp"

namespace rayface {

/// The column of `make(row)` for each row below `count`, made on the threads of the caller's arena.
template <class Make, class T = std::invoke_result_t<Make, std::size_t>>
[[nodiscard]] Values<T> tabulate(std::size_t count, const Make& make) {
  const std::shared_ptr<T[]> owner = std::make_unique_for_overwrite<T[]>(count);
  const std::span<T> values(owner.get(), count);
  if constexpr (std::is_trivial_v<T>) page_in(std::as_writable_bytes(values));
  constexpr std::size_t kGrain = 1 << 14;
  parallel_for(
      count, [&](std::size_t row) { values[row] = make(row); }, kGrain);
  return Values<T>::share(values, owner);
}

/// 0, 1, 2 and so on.
template <class Number>
[[nodiscard]] Values<Number> counting_to(std::size_t count) {
  return tabulate(count, [](std::size_t row) { return static_cast<Number>(row); });
}

template <class To, class Numbers>
[[nodiscard]] Values<To> converted(const Numbers& numbers) {
  return tabulate(numbers.size(), [&](std::size_t row) { return static_cast<To>(numbers[row]); });
}

/// A column of `count` rows, each of which is row `source(row)` of another.
template <class T, class Source>
[[nodiscard]] Values<T> gather(const Values<T>& values, std::size_t count, const Source& source) {
  return tabulate(count, [&](std::size_t row) { return values[source(row)]; });
}

template <class Source>
[[nodiscard]] Text gather(const Text& text, std::size_t count, const Source& source) {
  return {text.names, gather(text.of_row, count, source)};
}

/// A column in which each row has a name of its own.
[[nodiscard]] inline Text one_name_a_row(const Values<std::string>& names) {
  return {names, counting_to<std::uint32_t>(names.size())};
}

}  // namespace rayface
