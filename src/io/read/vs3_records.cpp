#include "io/read/vs3_records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/read/fault.hpp"
#include "io/read/numbers.hpp"
#include "io/read/records.hpp"

namespace rayface::read {
namespace {

/// The words of one line, up to its comment.
class Words {
 public:
  explicit Words(std::string_view line) : position_(line.data()), rest_(line) {}

  [[nodiscard]] const char* position() const { return position_; }
  [[noreturn]] void fail(const std::string& cause) const { throw Fault(position_, cause); }

  /// Empty if none is left.
  std::string_view word() {
    const auto is_separator = [](char c) { return is_blank(c) || c == ','; };
    rest_ = {std::ranges::find_if_not(rest_, is_separator), rest_.end()};
    if (rest_.starts_with('!') || rest_.starts_with('/')) return {};
    const std::string_view found(rest_.begin(), std::ranges::find_if(rest_, is_separator));
    rest_.remove_prefix(found.size());
    return found;
  }

  template <class Number>
  Number number(const char* meaning) {
    const std::string_view text = word();
    if (text.empty()) fail(fmt::format("the {} is missing", meaning));
    const std::optional<Number> value = parse_number<Number>(text);
    if (!value || !std::isfinite(*value)) {
      fail(fmt::format("{} is not a valid {}", quote(text), meaning));
    }
    return *value;
  }

  void expect_number(const char* meaning, std::size_t expected) {
    const auto found = number<std::size_t>(meaning);
    if (found != expected) fail(fmt::format("the {} is {}, not {}", meaning, found, expected));
  }

 private:
  const char* position_;
  std::string_view rest_;
};

class Parser {
 public:
  /// Returns false at the end of the data. Like View3D, it goes by a record's first letter.
  bool take(Words words) {
    const std::string_view keyword = words.word();
    if (keyword.empty()) return true;
    switch (lower_case(keyword)[0]) {
      case 't':  // The title.
      case 'c':  // Settings for View3D's own integration.
        return true;
      case 'f':
        check_format(words);
        return true;
      case 'v':
        take_vertex(words);
        return true;
      case 's':
        take_surface(words);
        return true;
      case 'o':
        scene_.blockers.push_back(take_outline(words));
        return true;
      case 'e':
      case '*':
        return false;
      default:
        refuse(words, keyword);
    }
  }

  Vs3Scene finish() && { return std::move(scene_); }

 private:
  [[noreturn]] static void refuse(const Words& words, std::string_view keyword) {
    const char letter = lower_case(keyword)[0];
    if (letter == 'm') words.fail("masking surfaces ('M' records) are not supported");
    if (letter == 'n') words.fail("null surfaces ('N' records) are not supported");
    words.fail(fmt::format("{} records are not supported", quote(keyword)));
  }

  static void check_format(Words& words) {
    const std::string_view format = words.word();
    if (format != "3") words.fail(fmt::format("format {} is not supported, only 3", quote(format)));
  }

  void take_vertex(Words& words) {
    words.expect_number("vertex number", vertices_.size() + 1);
    const auto coordinate = [&] { return words.number<double>("coordinate"); };
    vertices_.push_back({coordinate(), coordinate(), coordinate()});
  }

  polygon::Convex take_outline(Words& words) {
    words.expect_number("surface number", scene_.surfaces.size() + scene_.blockers.size() + 1);
    polygon::Convex outline;
    outline.reserve(4);
    for (int corner = 0; corner < 4; ++corner) {
      const auto vertex = words.number<std::size_t>("vertex number");
      if (vertex == 0 && corner == 3) break;  // A triangle.
      if (vertex == 0 || vertex > vertices_.size()) {
        words.fail(fmt::format("vertex {} has not been defined", vertex));
      }
      outline.push_back(vertices_[vertex - 1]);
    }
    return outline;
  }

  void take_surface(Words& words) {
    if (!scene_.blockers.empty()) words.fail("surfaces must come before all blockers");
    Vs3Surface surface{words.position(),
                       take_outline(words),
                       words.number<std::size_t>("base surface"),
                       words.number<std::size_t>("surface to merge into"),
                       words.number<double>("emissivity"),
                       valid_utf8(words.word())};
    if (surface.merged_into > scene_.surfaces.size()) {
      words.fail("a surface can be merged only into an earlier one");
    }
    if (surface.emissivity < 0 || surface.emissivity > 1) {
      words.fail("the emissivity must be from 0 to 1");
    }
    scene_.surfaces.push_back(std::move(surface));
  }

  std::vector<Vec3d> vertices_;
  Vs3Scene scene_;
};

}  // namespace

Vs3Scene parse_vs3(std::string_view text) {
  Parser parser;
  while (!text.empty() && parser.take(Words(cut_line(text)))) continue;
  return std::move(parser).finish();
}

}  // namespace rayface::read
