#include "io/read/records.hpp"

#include <spdlog/fmt/fmt.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include "io/read/limits.hpp"
#include "io/read/text.hpp"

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

ParseError line_too_long(const char* position) {
  return {position,
          fmt::format("the line is longer than the limit of {} MiB", kMaxLineBytes >> 20)};
}

/// The size of the first chunk of `text`, which ends where no line can be continued.
std::size_t first_chunk_size(std::string_view text, std::size_t chunk_bytes) {
  if (text.size() <= chunk_bytes) return text.size();
  std::string_view rest = text.substr(chunk_bytes);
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
    record_.keyword = record_.spelling = take_word(record_.rest);
    if (record_.keyword.empty() || record_.keyword.starts_with('#')) continue;
    const char first = record_.keyword.front();
    if (first >= 'A' && first <= 'Z') record_.keyword = lowered_ = lower_case(record_.spelling);
    return true;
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

std::vector<std::string_view> split_between_records(std::string_view text,
                                                    std::size_t chunk_bytes) {
  std::vector<std::string_view> chunks;
  while (!text.empty()) {
    chunks.push_back(text.substr(0, first_chunk_size(text, chunk_bytes)));
    text.remove_prefix(chunks.back().size());
  }
  return chunks;
}

void for_each_chunk(std::size_t count, const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> first_failed = count;
  std::exception_ptr failure;
  std::mutex failure_mutex;
  const auto attempt_next = [&](std::size_t /*turn*/) {
    const std::size_t index = next++;
    try {
      if (index < first_failed) job(index);
    } catch (...) {
      const std::scoped_lock lock(failure_mutex);
      if (index > first_failed) return;
      first_failed = index;
      failure = std::current_exception();
    }
  };
  tbb::parallel_for(std::size_t{0}, count, attempt_next, tbb::simple_partitioner());
  if (failure) std::rethrow_exception(failure);
}

}  // namespace rayface::read
