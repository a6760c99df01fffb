#include "io/read/numbers.hpp"

#include <spdlog/fmt/fmt.h>

#include <string>
#include <string_view>

#include "io/read/fault.hpp"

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

std::size_t count_decimals(const Record& record) {
  constexpr std::size_t kSafeLength = 100;
  std::size_t count = 0;
  for (Scanner scanner(record.numbers()); scanner.find_word(); ++count) {
    const bool has_mantissa = skip_mantissa(scanner);
    const bool has_exponent = scanner.skip('e') || scanner.skip('E');
    if (!has_mantissa || (has_exponent && !scanner.skip_integer()) || !scanner.at_word_end()) {
      throw Fault(record.position, why_not_decimal(scanner.word()));
    }
    const std::string_view word = scanner.scanned();
    if ((has_exponent || word.size() > kSafeLength) && !parse_number<double>(word)) {
      throw Fault(record.position, fmt::format("the number {} is out of range", quote(word)));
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
      throw Fault(record.position, fmt::format("{} is not a vertex index", quote(scanner.word())));
    }
    if (index.size() > kSafeLength && !parse_number<int>(index)) {
      throw Fault(record.position,
                  fmt::format("the vertex index {} is out of range", quote(index)));
    }
  }
  return count;
}

}  // namespace rayface::read
