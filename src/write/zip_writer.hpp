#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "rayface/output_file.hpp"

namespace rayface {

enum class Compression { none, fast };

/// Writes a ZIP64 archive with fixed dates, one member after another. Throws OutputError.
class ZipWriter {
 public:
  /// The file must outlive the writer.
  explicit ZipWriter(OutputFile& file);
  ~ZipWriter();

  void begin_member(const std::string& name, Compression compression);
  void write(std::string_view bytes);
  void end_member();
  /// Writes the archive's directory. Call it once, last.
  void finish();

 private:
  class Tail;

  OutputFile* file_;
  std::unique_ptr<Tail> tail_;
  /// minizip's handle, or null once closed.
  void* archive_ = nullptr;
};

}  // namespace rayface
