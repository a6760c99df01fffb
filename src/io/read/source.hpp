#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace rayface::read {

/// The bytes of one input. A file is mapped, so that the threads that parse it also page it in.
class Source {
 public:
  /// Opens a file or a pipe, or standard input for `-`. It unpacks gzip that comes through a pipe
  /// or whose name ends in `.gz`. Throws InputError.
  explicit Source(const std::filesystem::path& path);

  /// What messages call the input.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view bytes() const {
    return mapping_ ? std::string_view(mapping_.get(), mapping_.get_deleter().size) : held_;
  }

 private:
  struct Unmap {
    std::size_t size;
    void operator()(char* address) const;
  };

  void load_file(const std::filesystem::path& path);
  void drain(int descriptor);
  [[noreturn]] void fail_with_errno() const;

  std::string name_;
  std::unique_ptr<char, Unmap> mapping_;
  std::string held_;
};

[[nodiscard]] bool ends_in_gz(const std::filesystem::path& path);

/// The regular file that another file names, or else its copy with `.gz`, as a path for Source.
[[nodiscard]] std::optional<std::filesystem::path> find_file(const std::filesystem::path& path);

/// All the members of a gzip file, joined. Throws InputError if they hold more than `limit` bytes.
[[nodiscard]] std::string gunzip(const std::string& name, std::string_view packed,
                                 std::size_t limit);

}  // namespace rayface::read
