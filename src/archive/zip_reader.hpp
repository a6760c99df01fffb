#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace rayface {

/// Finds the members of a ZIP archive in memory, on any number of threads at once.
///
/// It reads the directory itself, because the minizip of Debian 12 misreads ZIP64 records, and so
/// every archive past 4 GiB.
class ZipReader {
 public:
  /// Empty unless the bytes end in a whole directory. They must outlive the reader.
  [[nodiscard]] static std::optional<ZipReader> open(std::string_view archive);

  [[nodiscard]] bool has(const std::string& member) const { return entries_.contains(member); }
  /// The bytes of a member that it has: in the archive, or if they are compressed, in `room`.
  /// Empty if they are damaged.
  [[nodiscard]] std::optional<std::string_view> read(const std::string& member,
                                                     std::string& room) const;

  struct Entry {
    std::uint16_t method = 0;
    std::uint32_t checksum = 0;
    std::uint64_t size = 0, size_in_file = 0, header_offset = 0;
  };

 private:
  explicit ZipReader(std::string_view archive);

  std::string_view archive_;
  std::map<std::string, Entry> entries_;
};

}  // namespace rayface
