#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "casters.hpp"
#include "rayface/output_file.hpp"

namespace rayface::python {

using Writer = std::function<void(OutputFile&)>;

/// Lets `write` fill a file, which appears whole or not at all.
void write_file(const Path& path, const Writer& write);

/// Python's OutputFile, which several calls fill. Any thread may use it, also after it is closed.
class SharedFile {
 public:
  explicit SharedFile(const Path& path);

  /// Throws InputError if it is closed.
  void write(const Writer& write);
  /// Puts the file in place, or drops it.
  void close(bool keep);

 private:
  std::mutex mutex_;
  std::optional<OutputFile> file_;
};

}  // namespace rayface::python
