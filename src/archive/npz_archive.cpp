#include "archive/npz_archive.hpp"

#include <fmt/core.h>
#include <unzip.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <optional>

#include "rayface/error.hpp"
#include "read/npy_header.hpp"

namespace rayface {
namespace {

/// NumPy itself reads no longer one.
constexpr std::uint64_t kLongestHeader = 10'240;

using Zip = std::unique_ptr<void, int (*)(unzFile)>;

Zip open(const std::filesystem::path& path) { return {unzOpen64(path.c_str()), unzClose}; }

bool locate(const Zip& zip, const std::string& array) {
  return unzLocateFile(zip.get(), (array + ".npy").c_str(), 1) == UNZ_OK;
}

bool read_exactly(const Zip& zip, char* to, std::uint64_t bytes) {
  while (bytes > 0) {
    const int got = unzReadCurrentFile(zip.get(), to, std::min<std::uint64_t>(bytes, 1U << 30));
    if (got <= 0) return false;
    to += got;
    bytes -= got;
  }
  return true;
}

/// The size of the member that was located, unless no file of this size could hold it.
std::optional<std::uint64_t> member_size(const Zip& zip, std::uint64_t file_size) {
  constexpr std::uint64_t kMostDeflation = 1032;
  unz_file_info64 info{};
  if (unzGetCurrentFileInfo64(zip.get(), &info, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK ||
      info.compressed_size > file_size ||
      info.uncompressed_size >
          info.compressed_size * (info.compression_method == 0 ? 1 : kMostDeflation)) {
    return std::nullopt;
  }
  return info.uncompressed_size;
}

}  // namespace

NpzArchive::NpzArchive(std::filesystem::path path) : path_(std::move(path)) {
  errno = 0;
  if (open(path_)) return;
  if (errno == ENOENT || errno == EACCES) fail(std::generic_category().message(errno));
  fail("it is not a whole .npz file, as 'rayface viewfactors -o FILE.npz' writes");
}

bool NpzArchive::has(const std::string& array) const { return locate(open(path_), array); }

std::vector<std::u32string> NpzArchive::strings(const std::string& array) const {
  std::u32string letters;
  std::size_t width = 1;
  read(array, "<U", [&](std::uint64_t count, std::uint64_t bytes) {
    letters.resize(bytes / sizeof(char32_t));
    width = std::max<std::size_t>(count > 0 ? letters.size() / count : 0, 1);
    return count * width * sizeof(char32_t) == bytes ? letters.data() : nullptr;
  });
  std::vector<std::u32string> rows;
  for (std::size_t first = 0; first < letters.size(); first += width) {
    rows.emplace_back(letters.substr(first, width).c_str());  // Without its padding.
  }
  return rows;
}

void NpzArchive::fail(const std::string& cause) const {
  throw InputError(fmt::format("{}: {}", path_.string(), cause));
}

void NpzArchive::read(const std::string& array, const std::string& type, const Room& room) const {
  const Zip zip = open(path_);
  if (!locate(zip, array))
    fail(fmt::format("it is not a saved view-factor matrix: it has no '{}'", array));
  const auto require = [&](bool holds) {
    if (!holds) fail(fmt::format("its array '{}' is damaged", array));
  };
  const std::optional<std::uint64_t> size = member_size(zip, std::filesystem::file_size(path_));
  require(size && unzOpenCurrentFile(zip.get()) == UNZ_OK);
  std::string start(std::min<std::uint64_t>(*size, kLongestHeader), '\0');
  require(read_exactly(zip, start.data(), start.size()));
  const read::NpyHeader header =
      read::read_npy_header(fmt::format("{}: '{}'", path_.string(), array), start);
  require(header.shape.size() == 1);
  if (!header.type.starts_with(type))
    fail(fmt::format("its array '{}' is not of type {}", array, type));

  if (*size == header.size && header.shape.front() == 0) return;
  char* const to = static_cast<char*>(room(header.shape.front(), *size - header.size));
  require(to != nullptr);
  const std::size_t copied = start.copy(to, start.size(), header.size);
  // Closing checks the CRC.
  require(read_exactly(zip, to + copied, *size - start.size()) &&
          unzCloseCurrentFile(zip.get()) == UNZ_OK);
}

}  // namespace rayface
