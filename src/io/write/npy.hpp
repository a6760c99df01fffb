#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace rayface {

static_assert(std::endian::native == std::endian::little,
              "arrays are written as they lie in memory");

/// NumPy's name for a type of number, such as `<f8`.
template <typename Number>
[[nodiscard]] std::string npy_type() {
  const char kind = std::is_floating_point_v<Number> ? 'f' : std::is_signed_v<Number> ? 'i' : 'u';
  return std::string{'<', kind} + std::to_string(sizeof(Number));
}

/// What comes before the elements of a row-major array in version 1.0 of NumPy's format.
[[nodiscard]] std::string npy_header(std::string_view type,
                                     std::initializer_list<std::uint64_t> shape);

template <typename T>
[[nodiscard]] std::string_view bytes_of(std::span<const T> elements) {
  return {reinterpret_cast<const char*>(elements.data()), elements.size_bytes()};
}

}  // namespace rayface
