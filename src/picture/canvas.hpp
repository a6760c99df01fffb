#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "rayface/output_file.hpp"

namespace rayface {

/// In sRGB.
using Colour = std::array<std::uint8_t, 3>;

inline constexpr Colour kWhite{255, 255, 255};
inline constexpr Colour kInk{32, 32, 32};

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

/// A picture that starts white. What is drawn past its edges is cut off.
class Canvas {
 public:
  Canvas(int width, int height);

  void fill(Rectangle area, Colour colour);
  void text(int x, int y, std::string_view text, const TextStyle& style = {});
  void write_png(OutputFile& file) const;

 private:
  void blend(int x, int y, Colour colour, int opacity);

  int width_, height_;
  std::vector<Colour> pixels_;
};

}  // namespace rayface
