#include "io/read/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "io/read/text.hpp"

namespace rayface::read {
namespace {

/// Steps through the words of a record. Each `skip` says whether there was anything to skip.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : next_(text.data()), end_(next_ + text.size()) {}

  /// Moves to the start of the next word, if there is one.
  bool find_word() {
    while (next_ != end_ && is_blank(*next_)) ++next_;
    word_ = next_;
    return next_ != end_;
  }

  bool skip(char wanted) {
    if (next_ == end_ || *next_ != wanted) return false;
    ++next_;
    return true;
  }

  bool skip_sign() { return skip('-') || skip('+'); }

  bool skip_digits() {
    const char* const start = next_;
    while (next_ != end_ && *next_ >= '0' && *next_ <= '9') ++next_;
    return next_ != start;
  }

  bool skip_integer() {
    skip_sign();
    return skip_digits();
  }

  void skip_word() {
    while (!at_word_end()) ++next_;
  }

  [[nodiscard]] bool at_word_end() const { return next_ == end_ || is_blank(*next_); }
  /// The current word up to where the scanner stands.
  [[nodiscard]] std::string_view scanned() const { return {word_, next_}; }

  [[nodiscard]] std::string_view word() const {
    std::string_view rest(word_, end_);
    return take_word(rest);
  }

 private:
  const char* next_;
  const char* end_;
  const char* word_ = nullptr;
};

bool skip_mantissa(Scanner& scanner) {
  const bool whole = scanner.skip_integer();
  const bool fraction = scanner.skip('.') && scanner.skip_digits();
  return whole || fraction;
}

std::string why_not_decimal(std::string_view word) {
  if (word.find(',') != std::string_view::npos) {
    return fmt::format("{} has a comma; export with decimal points and spaces between numbers",
                       quote(word));
  }
  return fmt::format("{} is not a finite number", quote(word));
}

/// Skips `/vt/vn`, whose indices may be absent. They are not used, so their range is not checked.
void skip_attribute_indices(Scanner& scanner) {
  for (int field = 0; field < 2 && scanner.skip('/'); ++field) scanner.skip_integer();
}

}  // namespace

double take_coordinate(std::string_view& words, const char* position) {
  std::string_view rest = words;
  if (double value; take_plain_number(rest, value) && std::isfinite(value)) {
    words = rest;
    return value;
  }
  while (!words.empty() && is_blank(words.front())) words.remove_prefix(1);
  if (words.empty() || words.front() == '\r' || words.front() == '\n') {
    throw ParseError(position, "a vertex needs 3 coordinates");
  }
  const std::string_view word = take_token(words);
  std::string with_point(word);
  std::ranges::replace(with_point, ',', '.');
  const std::optional<double> value = parse_number<double>(with_point);
  if (value && std::isfinite(*value)) return *value;
  throw ParseError(position, fmt::format("{} is not a finite number", quote(word)));
}

bool is_nan_or_infinity(std::string_view word) {
  const std::optional<double> value = parse_number<double>(word);
  return value ? !std::isfinite(*value) : word.starts_with("1.#") || word.starts_with("-1.#");
}

std::size_t count_decimals(const Record& record, std::size_t used) {
  constexpr std::size_t kSafeLength = 100;
  std::size_t count = 0;
  for (Scanner scanner(record.numbers()); scanner.find_word(); ++count) {
    const bool has_mantissa = skip_mantissa(scanner);
    const bool has_exponent = scanner.skip('e') || scanner.skip('E');
    if (!has_mantissa || (has_exponent && !scanner.skip_integer()) || !scanner.at_word_end()) {
      if (count < used || !is_nan_or_infinity(scanner.word())) {
        throw ParseError(record.position, why_not_decimal(scanner.word()));
      }
      scanner.skip_word();
      continue;
    }
    const std::string_view word = scanner.scanned();
    if (count < used && (has_exponent || word.size() > kSafeLength) &&
        !parse_number<double>(word)) {
      throw ParseError(record.position, fmt::format("the number {} is out of range", quote(word)));
    }
  }
  return count;
}

std::size_t count_corners(const Record& record) {
  constexpr std::size_t kSafeLength = 9;
  std::size_t count = 0;
  for (Scanner scanner(record.numbers()); scanner.find_word(); ++count) {
    const bool has_index = scanner.skip_integer();
    const std::string_view index = scanner.scanned();
    skip_attribute_indices(scanner);
    if (!has_index || !scanner.at_word_end()) {
      throw ParseError(record.position,
                       fmt::format("{} is not a vertex index", quote(scanner.word())));
    }
    if (index.size() > kSafeLength && !parse_number<int>(index)) {
      throw ParseError(record.position,
                       fmt::format("the vertex index {} is out of range", quote(index)));
    }
  }
  return count;
}

}  // namespace rayface::read
