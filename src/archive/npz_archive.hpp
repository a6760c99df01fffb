#pragma once

#include <cstring>
#include <filesystem>
#include <optional>
#include <string>

#include "archive/zip_reader.hpp"
#include "read/source.hpp"
#include "table/tabulate.hpp"
#include "write/npy.hpp"

namespace rayface {

/// Reads the one-dimensional arrays of a saved matrix, on any number of threads at once. Every
/// failure is an InputError that names the file.
class NpzArchive {
 public:
  explicit NpzArchive(const std::filesystem::path& path);

  [[nodiscard]] bool has(const std::string& array) const { return zip_->has(array + ".npy"); }

  /// `Stored` is the type in the file, which has the same bits for valid values.
  template <class Number, class Stored = Number>
  [[nodiscard]] Values<Number> numbers(const std::string& array) const {
    std::string room;
    const Elements elements = find(array, npy_type<Stored>(), room);
    require(elements.count == 0 || elements.bytes_each == sizeof(Number), array);
    return tabulate(elements.count, [&](std::size_t i) {
      Number number;
      std::memcpy(&number, elements.first + i * sizeof number, sizeof number);
      return number;
    });
  }

  [[nodiscard]] Values<std::u32string> strings(const std::string& array) const;

  [[noreturn]] void fail(const std::string& cause) const;

 private:
  struct Elements {
    const char* first;
    std::size_t count, bytes_each;
  };

  /// The array's type must start with `type`. Its elements lie in the file or in `room`.
  Elements find(const std::string& array, const std::string& type, std::string& room) const;
  void require(bool is_sound, const std::string& array) const;

  read::Source source_;
  std::optional<ZipReader> zip_;
};

}  // namespace rayface
