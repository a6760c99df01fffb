// A temporary file here is a regular file without a name, which the system removes when the process
// ends. Failures throw std::system_error.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

namespace rayface {

/// Returns the result of a system call, or throws std::system_error if it says that the call
/// failed.
template <typename Result>
Result checked(Result result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

/// Owns an open file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  /// Takes the result of a call that opens a file, and throws if it failed.
  explicit Descriptor(int opened) : number_(checked(opened)) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  [[nodiscard]] int get() const { return number_; }

  /// Unlike the destructor, throws on failure: a network disk may report being full only now.
  void close() { checked(::close(std::exchange(number_, -1))); }

 private:
  int number_ = -1;
};

/// Opens an empty temporary file on the disk where `target` is to appear.
[[nodiscard]] Descriptor open_temporary(const std::filesystem::path& target);

/// Gives the temporary file the name `target` in one step. A file of that name passes on its
/// permissions.
void publish_temporary(const Descriptor& file, const std::filesystem::path& target);

}  // namespace rayface
