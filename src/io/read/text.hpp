#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "rayface/error.hpp"

namespace rayface::read {

/// The cause to give for a NUL byte.
inline constexpr const char* kNotText = "this is binary data, or UTF-16 without a byte order mark";

/// The text of an input, in UTF-8 and without its byte order mark. Bytes that have no mark are
/// taken as they are, without a copy, so they must outlive this object.
class Text {
 public:
  /// `name` is what messages call the input. Throws InputError.
  Text(std::string name, std::string_view bytes);
  Text(const Text&) = delete;
  Text& operator=(const Text&) = delete;
  ~Text() = default;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view view() const { return view_; }
  /// Whether there is a NUL byte near its start.
  [[nodiscard]] bool looks_binary() const {
    return view_.substr(0, 256).find('\0') != std::string_view::npos;
  }
  /// `name:line` for a position in `view()`. It counts the lines before it, so keep it for
  /// messages.
  [[nodiscard]] std::string locate(const char* position) const;

 private:
  std::string name_;
  std::string decoded_;
  std::string_view view_;
};

/// Makes a name valid UTF-8. Stray bytes become `\xNN`, so names that differ stay different.
[[nodiscard]] std::string valid_utf8(std::string_view bytes);

/// Lowers A to Z alone, whatever the locale.
[[nodiscard]] std::string lower_case(std::string_view text);

/// Throws InputError for the input called `name`.
[[noreturn]] void fail(std::string_view name, std::string_view cause);
/// Logs a warning about the input called `name`.
void warn(std::string_view name, std::string_view message);

/// An error at a position in a text. Parsers do not count lines: see `with_line_numbers`.
class ParseError : public std::runtime_error {
 public:
  ParseError(const char* position, const std::string& cause)
      : std::runtime_error(cause), position_(position) {}

  [[nodiscard]] InputError located(const Text& text) const;

 private:
  const char* position_;
};

/// Returns `parse()`, and turns a ParseError in `text` into an InputError.
template <typename Parse>
auto with_line_numbers(const Text& text, const Parse& parse) {
  try {
    return parse();
  } catch (const ParseError& fault) {
    throw fault.located(text);
  }
}

/// A word of the input, fit for a one-line message: in quotes, cut short, and printable.
[[nodiscard]] std::string quote(std::string_view word, std::size_t shown_bytes = 32);

}  // namespace rayface::read
