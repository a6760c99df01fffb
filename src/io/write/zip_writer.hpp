#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "io/write/deflate.hpp"
#include "rayface/output_file.hpp"

namespace rayface {

/// Writes a ZIP64 archive with fixed dates, one member after another. Throws OutputError.
///
/// It lays out the records itself. libzip and minizip seek back, which a pipe does not allow, and
/// they and libarchive take each byte's checksum on one thread, at a fraction of a disk's pace.
class ZipWriter {
 public:
  /// The file must outlive the writer.
  explicit ZipWriter(OutputFile& file) : file_(&file) {}

  /// Adds a member that is `head` and then `body`, without compression.
  void add(const std::string& name, std::string_view head, std::string_view body);
  void add(const std::string& name, const Deflated& member);
  /// Writes the archive's directory. Call it once, last.
  void finish();

 private:
  /// The size and the checksum are those of the bytes before compression.
  void add(const std::string& name, std::uint16_t method, std::uint64_t size,
           std::uint32_t checksum, std::initializer_list<std::string_view> parts);

  OutputFile* file_;
  std::uint64_t written_ = 0;
  std::uint64_t members_ = 0;
  std::string directory_;
};

}  // namespace rayface
