#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rayface::read {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";

/// What comes before the elements of an array in NumPy's format.
struct NpyHeader {
  /// Such as `<f8`.
  std::string type;
  bool fortran_order = false;
  std::vector<std::uint64_t> shape;
  /// In bytes: where the elements start.
  std::size_t size = 0;
};

/// `bytes` start with the header, and `name` is what messages call them. Throws InputError.
[[nodiscard]] NpyHeader read_npy_header(const std::string& name, std::string_view bytes);

}  // namespace rayface::read
