#pragma once

#include <utf8.h>

#include <string>
#include <string_view>

namespace rayface {

/// The letters of UTF-8 text. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] inline std::u32string code_points(std::string_view text) {
  return utf8::utf8to32(utf8::replace_invalid(std::string(text)));
}

}  // namespace rayface
