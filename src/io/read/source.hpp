#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace rayface::read {

/// The bytes of one input. A file is mapped, so that the threads that parse it also page it in.
class Source {
 public:
  /// Opens a file or a pipe, or standard input for `-`. Throws InputError.
  explicit Source(const std::filesystem::path& path);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  ~Source();

  /// What messages call the input.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view bytes() const { return mapped_.empty() ? piped_ : mapped_; }

 private:
  void load_file(int descriptor);
  void drain(int descriptor);
  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void fail_with_errno() const;

  std::string name_;
  std::string_view mapped_;
  std::string piped_;
};

}  // namespace rayface::read
