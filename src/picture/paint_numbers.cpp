#include <fmt/core.h>

#include <cmath>

#include "picture/colour_map.hpp"
#include "picture/paint.hpp"
#include "picture/scale.hpp"

namespace rayface::picture {
namespace {

/// To so many digits, and without an exponent while that stays short.
std::string rounded(double value, int digits) {
  const bool is_plain = std::abs(value) >= std::pow(10.0, digits) && std::abs(value) < 1e9;
  // Adding zero takes the sign from a negative one.
  return is_plain ? fmt::format("{:.0f}", value) : fmt::format("{:.{}g}", value + 0.0, digits);
}

class NumberPaint : public Paint {
 public:
  NumberPaint(Values<double> values, const PictureOptions& options)
      : values_(std::move(values)), options_(&options) {}

  void fit(std::span<const std::uint32_t> rows) override {
    std::vector<double> sample;
    for (const std::uint32_t row : rows) {
      if (std::isfinite(values_[row])) sample.push_back(values_[row]);
    }
    const auto& range = options_->range;
    scale_ = range ? Scale{range->front(), range->back()} : Scale::fitted_to(std::move(sample));
  }

  [[nodiscard]] Colour colour(std::size_t row) const override {
    return std::isfinite(values_[row]) ? colour_at(scale_.level(values_[row])) : kGrey;
  }

  [[nodiscard]] int legend_lines(int /*width*/, const TextStyle& /*style*/) const override {
    return 3;
  }

  void draw_legend(Canvas& canvas, Rectangle area, const TextStyle& style) const override {
    const int line = area.height / 3;
    draw_heading(canvas, {area.x, area.y, area.width, line}, style);
    const Rectangle bar{area.x, area.y + line, area.width, line * 3 / 4};
    for (int x = 0; x < bar.width; ++x) {
      canvas.fill({bar.x + x, bar.y, 1, bar.height}, colour_at(x / (bar.width - 1.0)));
    }
    int taken = 0;
    for (const double tick : scale_.ticks()) {
      const int x = bar.x + static_cast<int>(std::lround(scale_.level(tick) * (bar.width - 1)));
      canvas.fill({x, bar.y + bar.height, 1, line / 4}, kInk);
      const std::string label = rounded(tick, 9);
      const int length = text_length(label, style);
      const int start = std::min(x - length / 2, 2 * area.x + area.width - length);
      if (std::max(start, 0) < taken) continue;
      canvas.text(std::max(start, 0), area.y + line * 5 / 2, label, style);
      taken = start + length + line / 2;
    }
  }

 private:
  [[nodiscard]] Colour colour_at(double level) const {
    return colour_of(level, scale_.is_symmetric() ? kCoolWarm : kViridis);
  }

  /// The field's name and, if there is space, its extremes, which may lie off the bar.
  void draw_heading(Canvas& canvas, Rectangle area, TextStyle style) const {
    const std::string& unit = options_->unit;
    const std::string name = options_->field + (unit.empty() ? "" : " (" + unit + ")");
    const int y = area.y + area.height * 2 / 5;
    canvas.text(area.x, y, name, style);

    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (const double value : values_.view()) {
      least = std::min(least, value);
      most = std::max(most, value);
    }
    const std::string extremes = fmt::format("min {}, max {}", rounded(least, 5), rounded(most, 5));
    if (least > most || text_length(name + "   " + extremes, style) > area.width) return;
    style.anchor = Anchor::end;
    style.colour = {112, 112, 112};
    canvas.text(area.x + area.width, y, extremes, style);
  }

  Values<double> values_;
  const PictureOptions* options_;
  Scale scale_;
};

}  // namespace

std::unique_ptr<Paint> paint_numbers(Values<double> values, const PictureOptions& options) {
  return std::make_unique<NumberPaint>(std::move(values), options);
}

}  // namespace rayface::picture
