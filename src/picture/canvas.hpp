#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "rayface/picture.hpp"

namespace rayface::picture {

inline constexpr Colour kWhite{255, 255, 255};
inline constexpr Colour kInk{32, 32, 32};

/// Rounds a level from 0 to 255, faster than `lround` does.
[[nodiscard]] inline std::uint8_t to_byte(double level) {
  return static_cast<std::uint8_t>(level + 0.5);  // NOLINT(bugprone-incorrect-roundings)
}

/// In pixels, from the top left.
struct Rectangle {
  int x, y, width, height;
};

/// Which point of a line of text is placed: the middle of its start, of its length, or of its end.
enum class Anchor { start, middle, end };

struct TextStyle {
  Anchor anchor = Anchor::start;
  /// Turns the text so that it reads from the bottom up.
  bool upward = false;
  Colour colour = kInk;
  float height = 16;
};

/// The length of a line of UTF-8 text, in pixels.
[[nodiscard]] int text_length(std::string_view text, const TextStyle& style = {});

/// Cuts a name that is too long for a label.
[[nodiscard]] std::string shortened(const std::string& name);

/// A picture that starts white. What is drawn past its edges is cut off.
class Canvas {
 public:
  Canvas(int width, int height);

  void fill(Rectangle area, Colour colour);
  void text(int x, int y, std::string_view text, const TextStyle& style = {});
  [[nodiscard]] Picture& picture() { return picture_; }

 private:
  void blend(int x, int y, Colour colour, int opacity);

  Picture picture_;
};

}  // namespace rayface::picture
