#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>

#include "rayface/error.hpp"

namespace rayface {

/// The reader at the other end of a pipe has left. It is thrown where SIGPIPE is ignored.
class ClosedPipeError : public OutputError {
 public:
  using OutputError::OutputError;
};

/// A file that appears whole or not at all. Until `commit`, its bytes lie in a file without a name,
/// so an earlier file is untouched and nothing is left behind, however the process ends.
///
/// Symbolic links are followed, and stay links. A device, a pipe or an open descriptor such as
/// /dev/stdout cannot be replaced, and gets the bytes as they come. Failures throw OutputError.
class OutputFile {
 public:
  /// Finds out at once whether the path can be written. On a FIFO it waits for a reader.
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(OutputFile&&) noexcept;
  OutputFile& operator=(OutputFile&&) noexcept;
  ~OutputFile();

  /// Throws if the disk plainly has no room for so many more bytes.
  void require_room(std::uint64_t bytes) const;
  void write(std::string_view bytes);
  /// Puts the file in place, with the permissions of the one that it replaces. Call it once, last.
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rayface
