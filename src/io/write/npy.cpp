#include "io/write/npy.hpp"

#include <fmt/ranges.h>

#include "rayface/write.hpp"

namespace rayface {

std::string npy_header(std::string_view type, std::initializer_list<std::uint64_t> shape) {
  using std::string_literals::operator""s;
  const std::string magic = "\x93NUMPY\x01\x00"s;
  constexpr std::size_t kLengthBytes = 2;
  constexpr std::size_t kAlignment = 64;

  std::string description =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{})}}", type,
                  fmt::join(shape, ", "), shape.size() > 0 ? "," : "");
  // Spaces and a line end bring the elements to an aligned offset, so that they can be mapped.
  const std::size_t unpadded = magic.size() + kLengthBytes + description.size();
  description.append(kAlignment - 1 - unpadded % kAlignment, ' ').push_back('\n');

  const std::size_t length = description.size();
  return magic + static_cast<char>(length % 256) + static_cast<char>(length / 256) + description;
}

NpyStream::NpyStream(OutputFile& file, std::uint64_t rows, std::uint64_t columns)
    : file_(&file), size_(rows * columns) {
  if (columns != 0 && rows > kMaxRays / columns) {
    throw OutputError(fmt::format("a matrix of {} by {} is too large to write", rows, columns));
  }
  file.require_room(size_ * sizeof(std::int32_t));
  file.write(npy_header(npy_type<std::int32_t>(), {rows, columns}));
}

void NpyStream::append(std::span<const std::int32_t> values) {
  file_->write(bytes_of(values));
  written_ += values.size();
}

void NpyStream::finish() const {
  if (written_ != size_) {
    throw OutputError(fmt::format("a matrix of {} values was given {}", size_, written_));
  }
}

}  // namespace rayface
