#include "io/read/zip_reader.hpp"

#include <zip.h>

#include <memory>

#include "backend/free_memory.hpp"
#include "backend/transfer.hpp"

namespace rayface {
namespace {

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

/// Null if it is no archive. Threads cannot share a handle, so each use has its own.
Archive open_handle(std::string_view bytes) {
  zip_source_t* const source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  if (source == nullptr) throw std::bad_alloc();
  Archive archive(zip_open_from_source(source, ZIP_RDONLY, nullptr), zip_discard);
  if (archive == nullptr) zip_source_free(source);
  return archive;
}

}  // namespace

std::optional<ZipReader> ZipReader::open(std::string_view archive) {
  if (archive.empty() || open_handle(archive) == nullptr) return std::nullopt;
  return ZipReader(archive);
}

bool ZipReader::has(const std::string& member) const {
  return zip_name_locate(open_handle(archive_).get(), member.c_str(), 0) >= 0;
}

std::optional<Values<char>> ZipReader::read(const std::string& member) const {
  constexpr std::uint64_t kMostGrowthByDeflate = 1032;
  const Archive archive = open_handle(archive_);
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen(archive.get(), member.c_str(), 0), zip_fclose);
  zip_stat_t entry{};
  if (file == nullptr || zip_stat(archive.get(), member.c_str(), 0, &entry) != 0 ||
      entry.size / kMostGrowthByDeflate > archive_.size()) {
    return std::nullopt;
  }
  require_host_memory(entry.size, "the array " + member, "run it with more memory");
  Buffer<char> bytes = allocate_paged_in<char>(entry.size);
  // In pieces that are still in the cache for the checksum, which libzip compares past the end.
  constexpr std::uint64_t kMostAtOnce = 1U << 20;
  for (std::uint64_t done = 0; done < entry.size; done += kMostAtOnce) {
    const std::uint64_t size = std::min(kMostAtOnce, entry.size - done);
    if (std::cmp_not_equal(zip_fread(file.get(), bytes.data() + done, size), size)) {
      return std::nullopt;
    }
  }
  char past_end = 0;
  if (zip_fread(file.get(), &past_end, 1) != 0) return std::nullopt;
  return adopt(std::move(bytes));
}

}  // namespace rayface
