#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "write/npy.hpp"

namespace rayface {

/// Reads the one-dimensional arrays of a saved matrix, on any number of threads at once. Every
/// failure is an InputError that names the file.
class NpzArchive {
 public:
  explicit NpzArchive(std::filesystem::path path);

  [[nodiscard]] bool has(const std::string& array) const;

  /// `Stored` is the type in the file, which has the same bits for valid values.
  template <class Number, class Stored = Number>
  [[nodiscard]] std::vector<Number> numbers(const std::string& array) const {
    std::vector<Number> values;
    read(array, npy_type<Stored>(), [&](std::uint64_t count, std::uint64_t bytes) {
      values.resize(bytes / sizeof(Number));
      return values.size() == count && bytes % sizeof(Number) == 0 ? values.data() : nullptr;
    });
    return values;
  }

  [[nodiscard]] std::vector<std::u32string> strings(const std::string& array) const;

  [[noreturn]] void fail(const std::string& cause) const;

 private:
  /// Returns room for the bytes of so many elements, or null if those do not agree.
  using Room = std::function<void*(std::uint64_t count, std::uint64_t bytes)>;

  /// The array's type must start with `type`.
  void read(const std::string& array, const std::string& type, const Room& room) const;

  std::filesystem::path path_;
};

}  // namespace rayface
