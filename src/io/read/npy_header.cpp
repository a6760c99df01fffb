#include "io/read/npy_header.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "rayface/error.hpp"

namespace rayface::read {
namespace {

/// What follows a key of a Python dictionary, if it starts with `open`, up to `close`.
std::string_view value_of(std::string_view dictionary, std::string_view key, char open,
                          char close) {
  const std::size_t at = dictionary.find(key);
  if (at == std::string_view::npos) return {};
  const std::size_t start = dictionary.find_first_not_of(": ", at + key.size());
  if (start == std::string_view::npos || dictionary[start] != open) return {};
  return dictionary.substr(start + 1, dictionary.find(close, start + 1) - start - 1);
}

}  // namespace

NpyHeader read_npy_header(const std::string& name, std::string_view bytes) {
  const auto damaged = [&] { return InputError(name + ": this is not a whole NumPy array"); };
  constexpr std::size_t kLengthAt = kNpyMagic.size() + 2;
  if (!bytes.starts_with(kNpyMagic) || bytes.size() < kLengthAt + 4) throw damaged();
  const std::size_t start = kLengthAt + (bytes[kNpyMagic.size()] == 1 ? 2 : 4);
  std::uint32_t length = 0;
  std::memcpy(&length, bytes.data() + kLengthAt, start - kLengthAt);
  if (length > bytes.size() - start) throw damaged();
  const std::string_view dictionary = bytes.substr(start, length);

  NpyHeader header{.type = std::string(value_of(dictionary, "'descr'", '\'', '\'')),
                   .fortran_order = !value_of(dictionary, "'fortran_order'", 'T', ',').empty(),
                   .shape = {},
                   .size = start + length};
  if (header.type.empty()) throw InputError(name + ": the array must hold plain numbers or text");
  for (std::string_view rest = value_of(dictionary, "'shape'", '(', ')'); !rest.empty();) {
    const auto [end, error] =
        std::from_chars(rest.begin(), rest.end(), header.shape.emplace_back());
    if (error != std::errc()) throw damaged();
    rest.remove_prefix(std::min(rest.find_first_not_of(", ", end - rest.begin()), rest.size()));
  }
  return header;
}

}  // namespace rayface::read
