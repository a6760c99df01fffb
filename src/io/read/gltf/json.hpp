// A checked view of a JSON document. It keeps the JSON library's large header in one file.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace rayface::read::gltf {

struct JsonDocument;

/// A value that may be absent. Asking for one that is absent or of another type throws an
/// InputError with its path, such as `a.gltf: nodes[3].mesh is missing`.
class Json {
 public:
  /// `name` is what messages call the text. Throws InputError.
  [[nodiscard]] static Json parse(const std::string& name, std::string_view text);

  explicit operator bool() const { return value_ != nullptr; }
  /// A member, which is absent if this is.
  [[nodiscard]] Json operator[](std::string key) const;
  /// The length of an array, and 0 if it is absent.
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Json at(std::size_t index) const;
  [[nodiscard]] std::vector<Json> items() const;

  [[nodiscard]] double number() const;
  /// A whole number from 0 to 2⁴⁰, so that a count times a stride cannot overflow.
  [[nodiscard]] std::size_t integer() const;
  [[nodiscard]] std::size_t integer_or(std::size_t usual) const {
    return *this ? integer() : usual;
  }
  [[nodiscard]] bool flag_or(bool usual) const;
  /// Empty if it is absent.
  [[nodiscard]] std::string text() const;

  /// The first numbers of an array.
  template <std::size_t Count>
  [[nodiscard]] std::array<double, Count> numbers_or(std::array<double, Count> usual) const {
    for (std::size_t i = 0; *this && i < Count; ++i) usual[i] = at(i).number();
    return usual;
  }

  /// `cause` follows the path in the message.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  Json(std::shared_ptr<const JsonDocument> document, const nlohmann::json* value, std::string path);
  void require(bool is_fit, std::string_view kind) const;

  std::shared_ptr<const JsonDocument> document_;
  const nlohmann::json* value_;
  std::string path_;
};

}  // namespace rayface::read::gltf
