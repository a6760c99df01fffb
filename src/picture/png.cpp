#include <png.h>
#include <zlib.h>

#include <csetjmp>
#include <new>

#include "rayface/error.hpp"
#include "rayface/picture.hpp"

namespace rayface {
namespace {

/// No exception may cross the encoder's C frames, so a want of memory takes its own way out.
void keep(png_struct* encoder, png_byte* bytes, std::size_t size) {
  try {
    static_cast<std::string*>(png_get_io_ptr(encoder))->append(bytes, bytes + size);
    return;
  } catch (const std::bad_alloc&) {
  }
  png_error(encoder, "out of memory");
}

/// libpng fails by jumping back here, so nothing in this function may need destroying.
bool encode(png_struct* encoder, png_info* info, const Picture& picture, std::string& png) {
  // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp)
  if (setjmp(png_jmpbuf(encoder)) != 0) return false;
  png_set_write_fn(encoder, &png, keep, [](png_struct* /*encoder*/) {});
  png_set_IHDR(encoder, info, picture.width, picture.height, 8, PNG_COLOR_TYPE_RGB,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  // On rendered pictures, one filter and run lengths are much faster than a search, and as good.
  png_set_filter(encoder, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
  png_set_compression_strategy(encoder, Z_RLE);
  png_write_info(encoder, info);
  for (std::size_t first = 0; first < picture.pixels.size(); first += picture.width) {
    png_write_row(encoder, picture.pixels[first].data());
  }
  png_write_end(encoder, nullptr);
  return true;
}

}  // namespace

void write_png(const Picture& picture, OutputFile& file) {
  if (picture.width <= 0 || picture.height <= 0 ||
      picture.pixels.size() != static_cast<std::size_t>(picture.width) * picture.height) {
    throw InputError("the picture's pixels do not fill its width and height");
  }
  const auto jump = [](png_struct* encoder, const char* /*message*/) { png_longjmp(encoder, 1); };
  png_struct* encoder = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, jump, nullptr);
  png_info* info = png_create_info_struct(encoder);
  std::string png;
  const bool is_done = info != nullptr && encode(encoder, info, picture, png);
  png_destroy_write_struct(&encoder, &info);
  if (!is_done) throw std::bad_alloc();
  file.write(png);
}

}  // namespace rayface
