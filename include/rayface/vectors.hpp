#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <ranges>

namespace rayface {

/// The caller's points or directions: rows of three floats or doubles. It copies nothing.
struct Vectors {
  Vectors() = default;

  /// Each of the `rows` starts `step` numbers after the last. With a step of 0 all are the same.
  template <class T>
  requires std::same_as<T, float> || std::same_as<T, double> Vectors(const T* first,
                                                                     std::size_t rows,
                                                                     std::size_t step = 3)
      : data(first), count(rows), stride(step), is_double(std::same_as<T, double>) {}

  /// Takes a vector or a span of `std::array<T, 3>`.
  template <std::ranges::contiguous_range Rows>
  requires(std::tuple_size<std::ranges::range_value_t<Rows>>::value == 3)
      Vectors(const Rows& rows)  // NOLINT(google-explicit-constructor)
      : Vectors(std::empty(rows) ? nullptr : std::data(rows)->data(), std::size(rows)) {}

  /// One row, which must lie in the host's memory.
  [[nodiscard]] std::array<double, 3> operator[](std::size_t row) const {
    const auto read = [](const auto* x) { return std::array<double, 3>{x[0], x[1], x[2]}; };
    return is_double ? read(static_cast<const double*>(data) + row * stride)
                     : read(static_cast<const float*>(data) + row * stride);
  }

  const void* data = nullptr;
  std::size_t count = 0;
  std::size_t stride = 3;
  bool is_double = false;
};

}  // namespace rayface
