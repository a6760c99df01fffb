// Numbers in binary files, at any alignment. The host is little-endian.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace rayface::read {

static_assert(std::endian::native == std::endian::little);

template <class Number>
[[nodiscard]] Number load(const char* bytes, bool is_big_endian = false) {
  std::array<char, sizeof(Number)> copy;
  std::memcpy(copy.data(), bytes, copy.size());
  if (is_big_endian) std::reverse(copy.begin(), copy.end());
  return std::bit_cast<Number>(copy);
}

/// A type of number that a file chooses.
enum class Scalar { int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64 };

[[nodiscard]] constexpr bool is_real(Scalar type) { return type >= Scalar::float32; }

[[nodiscard]] constexpr std::size_t size_of(Scalar type) {
  constexpr std::array<std::uint8_t, 10> kSizes{1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
  return kSizes[static_cast<std::size_t>(type)];
}

/// A double holds every valid index exactly, so coordinates and indices share this.
[[nodiscard]] inline double load(Scalar type, const char* bytes, bool is_big_endian = false) {
  switch (type) {
    case Scalar::int8:
      return load<std::int8_t>(bytes);
    case Scalar::uint8:
      return load<std::uint8_t>(bytes);
    case Scalar::int16:
      return load<std::int16_t>(bytes, is_big_endian);
    case Scalar::uint16:
      return load<std::uint16_t>(bytes, is_big_endian);
    case Scalar::int32:
      return load<std::int32_t>(bytes, is_big_endian);
    case Scalar::uint32:
      return load<std::uint32_t>(bytes, is_big_endian);
    case Scalar::int64:
      return static_cast<double>(load<std::int64_t>(bytes, is_big_endian));
    case Scalar::uint64:
      return static_cast<double>(load<std::uint64_t>(bytes, is_big_endian));
    case Scalar::float32:
      return load<float>(bytes, is_big_endian);
    default:
      return load<double>(bytes, is_big_endian);
  }
}

}  // namespace rayface::read
