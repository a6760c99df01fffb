#include "io/read/text.hpp"

#include <spdlog/fmt/fmt.h>
#include <unicode/ucnv.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "backend/logger.hpp"

namespace rayface::read {
namespace {

/// An escape is four times as long as its byte.
constexpr std::size_t kMostGrowth = 4;
/// ICU counts in 32 bits.
constexpr std::size_t kMaxDecodedBytes = std::size_t{500} << 20;

std::string decode(std::string_view bytes, const char* encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(encoding, &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_ESCAPE, UCNV_ESCAPE_C, nullptr,
                      nullptr, &status);
  // Not through icu::UnicodeString, which never returns if an escape at the end outgrows its
  // buffer.
  std::string utf8(kMostGrowth * bytes.size(), '\0');
  const std::int32_t size = ucnv_toAlgorithmic(UCNV_UTF8, converter.getAlias(), utf8.data(),
                                               static_cast<std::int32_t>(utf8.size()), bytes.data(),
                                               static_cast<std::int32_t>(bytes.size()), &status);
  if (U_FAILURE(status) != 0) {
    throw Error(fmt::format("cannot decode {} text: {}", encoding, u_errorName(status)));
  }
  return utf8.substr(0, static_cast<std::size_t>(size));
}

}  // namespace

Text::Text(std::string name, std::string_view bytes) : name_(std::move(name)), view_(bytes) {
  if (bytes.empty()) return;
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark_size = 0;
  const auto head_size = static_cast<std::int32_t>(std::min<std::size_t>(bytes.size(), 8));
  const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), head_size, &mark_size, &status);
  view_.remove_prefix(static_cast<std::size_t>(mark_size));
  if (encoding == nullptr || std::string_view(encoding) == "UTF-8") return;
  if (bytes.size() > kMaxDecodedBytes) {
    fail(name_, fmt::format("larger than the limit of {} MiB for {}; save it as UTF-8",
                            kMaxDecodedBytes >> 20, encoding));
  }
  decoded_ = decode(view_, encoding);
  view_ = decoded_;
}

std::string Text::locate(const char* position) const {
  std::size_t line = 1;
  char previous = '\0';
  for (const char c : std::string_view(view_.data(), position)) {
    if (c == '\r' || (c == '\n' && previous != '\r')) ++line;
    previous = c;
  }
  return fmt::format("{}:{}", name_, line);
}

std::string valid_utf8(std::string_view bytes) {
  const bool ascii =
      std::all_of(bytes.begin(), bytes.end(), [](char c) { return (c & 0x80) == 0; });
  return ascii ? std::string(bytes) : decode(bytes, "UTF-8");
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lowered;
}

void fail(std::string_view name, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", name, cause));
}

void warn(std::string_view name, std::string_view message) {
  logger()->warn("{}: {}", name, message);
}

InputError ParseError::located(const Text& text) const {
  return InputError{fmt::format("{}: {}", text.locate(position_), what())};
}

std::string quote(std::string_view word, std::size_t shown_bytes) {
  std::string shown;
  for (const char c : word.substr(0, shown_bytes)) {
    const bool printable = c >= ' ' && c <= '~';
    shown +=
        printable ? std::string(1, c) : fmt::format("\\x{:02X}", static_cast<unsigned char>(c));
  }
  return fmt::format("'{}{}'", shown, word.size() > shown_bytes ? "..." : "");
}

}  // namespace rayface::read
