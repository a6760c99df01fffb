#include "io/read/npz_archive.hpp"

#include <fmt/core.h>

#include <cstring>

#include "backend/tabulate.hpp"
#include "io/read/npy_header.hpp"
#include "rayface/error.hpp"

namespace rayface {

NpzArchive::NpzArchive(const std::filesystem::path& path)
    : source_(path), zip_(ZipReader::open(source_.bytes())) {
  if (!zip_) fail("it is not a whole .npz file, as 'rayface viewfactors -o FILE.npz' writes");
}

Values<std::u32string> NpzArchive::strings(const std::string& array) const {
  const Elements elements = find(array, "<U");
  return tabulate(elements.count, [&](std::size_t i) {
    std::u32string letters(elements.bytes_each / sizeof(char32_t), U'\0');
    std::memcpy(letters.data(), elements.first + i * elements.bytes_each,
                letters.size() * sizeof(char32_t));
    return letters.substr(0, letters.find(U'\0'));  // Without its padding.
  });
}

void NpzArchive::fail(const std::string& cause) const {
  throw InputError(fmt::format("{}: {}", source_.name(), cause));
}

void NpzArchive::require(bool is_sound, const std::string& array) const {
  if (!is_sound) fail(fmt::format("its array '{}' is damaged", array));
}

NpzArchive::Elements NpzArchive::find(const std::string& array, const std::string& type) const {
  if (!has(array)) fail(fmt::format("it is not a saved view-factor matrix: it has no '{}'", array));
  const std::optional<Values<char>> member = zip_->read(array + ".npy");
  require(member.has_value(), array);
  const std::string_view whole(member->view().data(), member->size());
  const read::NpyHeader header =
      read::read_npy_header(fmt::format("{}: '{}'", source_.name(), array), whole);
  require(header.shape.size() == 1 && header.size % alignof(double) == 0, array);
  if (!header.type.starts_with(type)) {
    fail(fmt::format("its array '{}' is not of type {}", array, type));
  }
  const std::string_view bytes = whole.substr(header.size);
  const std::size_t count = header.shape.front();
  require(count == 0 ? bytes.empty() : count <= bytes.size() && bytes.size() % count == 0, array);
  return {*member, bytes.data(), count, count == 0 ? 0 : bytes.size() / count};
}

}  // namespace rayface
