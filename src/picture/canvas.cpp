#include "picture/canvas.hpp"

#include <stb_truetype.h>
#include <utf8.h>

#include <cmath>
#include <string>

#include "backend/code_points.hpp"

// The font is built in, so that a picture is the same on every machine.
asm(".pushsection .rodata\n"
    "rayface_font: .incbin \"" RAYFACE_FONT
    "\"\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const unsigned char rayface_font[];  // NOLINT

namespace rayface::picture {
namespace {

class Font {
 public:
  explicit Font(float height) {
    stbtt_InitFont(&font_, rayface_font, 0);
    scale_ = stbtt_ScaleForPixelHeight(&font_, height);
  }

  /// Calls `visit(letter, offset along the line)`, and returns the line's length.
  template <class Visit>
  [[nodiscard]] int lay_out(std::string_view text, Visit visit) const {
    int pen = 0;
    for (const char32_t letter : code_points(text)) {
      visit(static_cast<int>(letter), pen);
      int advance = 0;
      stbtt_GetCodepointHMetrics(&font_, static_cast<int>(letter), &advance, nullptr);
      pen += static_cast<int>(std::lround(static_cast<float>(advance) * scale_));
    }
    return pen;
  }

  /// Calls `plot(right, down, opacity)` for a letter's pixels, from the start of its baseline.
  template <class Plot>
  void draw(int letter, Plot plot) const {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;
    stbtt_GetCodepointBitmapBox(&font_, letter, scale_, scale_, &left, &top, &right, &bottom);
    const int width = right - left;
    const int size = width * (bottom - top);
    std::vector<unsigned char> cover(size);
    stbtt_MakeCodepointBitmap(&font_, cover.data(), width, bottom - top, width, scale_, scale_,
                              letter);
    for (int i = 0; i < size; ++i) plot(left + i % width, top + i / width, cover[i]);
  }

 private:
  stbtt_fontinfo font_{};
  float scale_;
};

}  // namespace

int text_length(std::string_view text, const TextStyle& style) {
  return Font(style.height).lay_out(text, [](int, int) {});
}

std::string shortened(const std::string& name) {
  constexpr std::size_t kMostLetters = 28;
  std::u32string letters = code_points(name);
  if (letters.size() > kMostLetters) letters = letters.substr(0, kMostLetters - 1) + U'…';
  return utf8::utf32to8(letters);
}

Canvas::Canvas(int width, int height)
    : picture_{width, height, std::vector(static_cast<std::size_t>(width) * height, kWhite)} {}

void Canvas::fill(Rectangle area, Colour colour) {
  for (int y = area.y; y < area.y + area.height; ++y) {
    for (int x = area.x; x < area.x + area.width; ++x) blend(x, y, colour, 255);
  }
}

void Canvas::text(int x, int y, std::string_view text, const TextStyle& style) {
  const Font font(style.height);
  const int start = -text_length(text, style) * static_cast<int>(style.anchor) / 2;
  const auto baseline = static_cast<int>(0.3F * style.height);
  static_cast<void>(font.lay_out(text, [&](int letter, int pen) {
    font.draw(letter, [&](int right, int down, int opacity) {
      const int along = start + pen + right;
      const int across = baseline + down;
      style.upward ? blend(x + across, y - along, style.colour, opacity)
                   : blend(x + along, y + across, style.colour, opacity);
    });
  }));
}

void Canvas::blend(int x, int y, Colour colour, int opacity) {
  if (x < 0 || y < 0 || x >= picture_.width || y >= picture_.height) return;
  Colour& pixel = picture_.pixels[static_cast<std::size_t>(y) * picture_.width + x];
  for (std::size_t i = 0; i < pixel.size(); ++i) pixel[i] += (colour[i] - pixel[i]) * opacity / 255;
}

}  // namespace rayface::picture
