// What the text formats share: lines, comments and words, and chunks of them for threads.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace rayface::read {

[[nodiscard]] constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

[[nodiscard]] std::string_view trim(std::string_view text);

/// Removes a line and its LF, CRLF or CR from `text`. It looks no further than just past the limit.
std::string_view cut_line(std::string_view& text);

/// Removes the first word from `words` and returns it. It is empty if there is none left.
[[nodiscard]] inline std::string_view take_word(std::string_view& words) {
  std::size_t start = 0;
  while (start < words.size() && is_blank(words[start])) ++start;
  std::size_t end = start;
  while (end < words.size() && !is_blank(words[end])) ++end;
  const std::string_view word(words.data() + start, end - start);
  words.remove_prefix(end);
  return word;
}

/// As `take_word`, but past line ends too.
[[nodiscard]] inline std::string_view take_token(std::string_view& text) {
  const auto is_space = [](unsigned char c) { return c <= ' '; };
  const char* start = text.begin();
  while (start != text.end() && is_space(*start)) ++start;
  const char* end = start;
  while (end != text.end() && !is_space(*end)) ++end;
  text = {end, text.end()};
  return {start, end};
}

/// Whether a word is `keyword`, which is all lower-case letters, in any letter case.
[[nodiscard]] constexpr bool is_keyword(std::string_view word, std::string_view keyword) {
  if (word.size() != keyword.size()) return false;
  for (std::size_t i = 0; i < word.size(); ++i) {
    if ((word[i] | ('a' - 'A')) != keyword[i]) return false;
  }
  return true;
}

/// One statement, with its continued lines joined.
struct Record {
  /// Where its first line starts in the text.
  const char* position = nullptr;
  /// Its first word, in lower case and as the text has it.
  std::string_view keyword{}, spelling{};
  /// All that follows the keyword, with any comment.
  std::string_view rest{};

  /// The arguments of a record that holds numbers. Any `#` starts a comment, except in `1.#INF`
  /// and its like, which is how Windows prints a number that is not finite.
  [[nodiscard]] std::string_view numbers() const {
    const std::string_view before_comment = rest.substr(0, rest.find('#'));
    return before_comment.ends_with('.') ? rest : before_comment;
  }
  /// The argument of a record that holds a name. Only a `#` that stands alone starts a comment,
  /// because 3ds Max writes names such as `Material #25`.
  [[nodiscard]] std::string_view name() const;
};

/// Walks through the records of a text, past empty lines and comments.
class RecordReader {
 public:
  explicit RecordReader(std::string_view text) : unread_(text) {}

  /// Moves on to the next record, if there is one. Throws ParseError if it is too long.
  [[nodiscard]] bool advance();
  /// Valid until the next `advance`.
  [[nodiscard]] const Record& record() const { return record_; }
  /// All that follows the current record.
  [[nodiscard]] std::string_view unread() const { return unread_; }

 private:
  std::string_view take_line();
  std::string_view join_continued(std::string_view first_line);

  std::string_view unread_;
  std::string joined_, lowered_;
  Record record_;
};

/// Cuts a text between records, into chunks of `chunk_bytes` or a little more.
[[nodiscard]] std::vector<std::string_view> split_between_records(std::string_view text,
                                                                  std::size_t chunk_bytes);

/// About a millisecond of text, and little enough to stay in a core's cache.
inline constexpr std::size_t kChunkBytes = std::size_t{128} << 10;
/// The results of so many chunks are held at a time, beside the whole.
inline constexpr std::size_t kChunksAtOnce = 512;

/// Calls `job` with each index below `count`, on the threads of the caller's arena, which start
/// them in ascending order. If several calls throw, the exception of the lowest index is passed on,
/// so the error that a user sees does not depend on timing.
void for_each_chunk(std::size_t count, const std::function<void(std::size_t)>& job);

}  // namespace rayface::read
