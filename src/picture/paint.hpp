#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "picture/canvas.hpp"
#include "rayface/picture.hpp"

namespace rayface::picture {

class GBuffer;

/// For what has no value.
inline constexpr Colour kGrey{200, 200, 200};

/// Turns one field into colours. Call `fit` before asking for any.
class Paint {
 public:
  virtual ~Paint() = default;

  /// Whether a row is black or unnamed, and so less worth looking at. No number is, so that the
  /// pictures of two results show a scene from the same place.
  [[nodiscard]] virtual bool is_blank(std::size_t /*row*/) const { return false; }
  /// Sets the range or the exposure from a sample of the rows that show. It may be empty.
  virtual void fit(std::span<const std::uint32_t> /*rows*/) {}
  [[nodiscard]] virtual Colour colour(std::size_t row) const = 0;
  [[nodiscard]] virtual Colour background() const { return kWhite; }

  /// Whether the colours are light. Others need shading and outlines to show any shape.
  [[nodiscard]] virtual bool is_light() const { return false; }
  /// If they are, paints the pixels whose centres show a face.
  virtual void paint_smoothly(const GBuffer& /*g_buffer*/, std::span<Colour> /*pixels*/) const {}

  /// The space that the legend needs below the scene, in lines of text.
  [[nodiscard]] virtual int legend_lines(int /*width*/, const TextStyle& /*style*/) const {
    return 0;
  }
  virtual void draw_legend(Canvas& /*canvas*/, Rectangle /*area*/,
                           const TextStyle& /*style*/) const {}
};

/// The paint that suits the field which the options name. It borrows both arguments.
[[nodiscard]] std::unique_ptr<Paint> make_paint(const Table& fields, const PictureOptions& options);

[[nodiscard]] std::unique_ptr<Paint> paint_numbers(Values<double> values,
                                                   const PictureOptions& options);
[[nodiscard]] std::unique_ptr<Paint> paint_names(const Text& names, const PictureOptions& options);
[[nodiscard]] std::unique_ptr<Paint> paint_light(std::array<Values<double>, 3> channels,
                                                 const PictureOptions& options);

}  // namespace rayface::picture
