#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "io/read/source.hpp"
#include "io/read/zip_reader.hpp"
#include "io/write/npy.hpp"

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
    const Elements elements = find(array, npy_type<Stored>());
    require(elements.count == 0 || elements.bytes_each == sizeof(Number), array);
    return Values<Number>::share({reinterpret_cast<const Number*>(elements.first), elements.count},
                                 std::make_shared<Values<char>>(elements.member));
  }

  [[nodiscard]] Values<std::u32string> strings(const std::string& array) const;

  [[noreturn]] void fail(const std::string& cause) const;

 private:
  struct Elements {
    Values<char> member;
    const char* first;
    std::size_t count, bytes_each;
  };

  /// The array's type must start with `type`.
  [[nodiscard]] Elements find(const std::string& array, const std::string& type) const;
  void require(bool is_sound, const std::string& array) const;

  read::Source source_;
  std::optional<ZipReader> zip_;
};

}  // namespace rayface
