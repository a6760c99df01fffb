#include "io/read/records.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>

#include "io/read/fault.hpp"
#include "io/read/limits.hpp"

namespace rayface::read {
namespace {

std::string_view trim_end(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// It searches a step at a time, or each line of a file that ends them in CR would cost the whole.
std::size_t line_size(std::string_view text) {
  constexpr std::size_t kStep = 256;
  for (std::size_t start = 0; start < text.size(); start += kStep) {
    const std::string_view step = text.substr(start, kStep);
    const std::size_t feed = step.find('\n');
    const std::size_t end = std::min(feed, step.substr(0, feed).find('\r'));
    if (end != std::string_view::npos) return start + end;
  }
  return text.size();
}

/// A comment or a name may end in a Windows folder, such as `C:\models\`. Taking that backslash for
/// a continuation would swallow the next record.
bool is_continued(std::string_view line) {
  if (!line.ends_with('\\') || line.find('#') != std::string_view::npos) return false;
  if (line.size() == 1 || is_blank(line[line.size() - 2])) return true;
  return line.find_first_not_of("vtnflp0123456789+-.eE/ \t") == line.size() - 1;
}

Fault line_too_long(const char* position) {
  return {position,
          fmt::format("the line is longer than the limit of {} MiB", kMaxLineBytes >> 20)};
}

/// The size of the first part of `text`, which ends where no line can be continued.
std::size_t first_part_size(std::string_view text, std::size_t part_bytes) {
  if (text.size() <= part_bytes) return text.size();
  std::string_view rest = text.substr(part_bytes);
  cut_line(rest);  // Its start was not seen, so it may be continued.
  while (!rest.empty()) {
    const std::string_view line = cut_line(rest);
    if (line.size() > kMaxLineBytes) return text.size();
    if (!trim_end(line).ends_with('\\')) break;
  }
  return text.size() - rest.size();
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return trim_end(text);
}

std::string_view cut_line(std::string_view& text) {
  const std::string_view line = text.substr(0, line_size(text.substr(0, kMaxLineBytes + 1)));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

std::string_view Record::name() const {
  std::string_view words = rest;
  for (auto word = take_word(words); !word.empty(); word = take_word(words)) {
    if (word == "#") return trim({rest.data(), word.data()});
  }
  return trim(rest);
}

bool RecordReader::advance() {
  while (!unread_.empty()) {
    record_.position = unread_.data();
    record_.rest = take_line();
    if (is_continued(record_.rest)) record_.rest = join_continued(record_.rest);
    record_.keyword = take_word(record_.rest);
    if (!record_.keyword.empty() && !record_.keyword.starts_with('#')) return true;
  }
  return false;
}

std::string_view RecordReader::take_line() {
  const std::string_view line = cut_line(unread_);
  if (line.size() > kMaxLineBytes) throw line_too_long(record_.position);
  return trim_end(line);
}

std::string_view RecordReader::join_continued(std::string_view first_line) {
  joined_ = first_line;
  for (std::string_view line = first_line; is_continued(line);) {
    line = take_line();
    joined_.back() = ' ';
    joined_ += line;
    if (joined_.size() > kMaxLineBytes) throw line_too_long(record_.position);
  }
  return joined_;
}

std::vector<std::string_view> split_between_records(std::string_view text, std::size_t part_bytes) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    parts.push_back(text.substr(0, first_part_size(text, part_bytes)));
    text.remove_prefix(parts.back().size());
  }
  return parts;
}

}  // namespace rayface::read
