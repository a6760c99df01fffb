#include <algorithm>
#include <cmath>

#include "backend/threads.hpp"
#include "picture/paint.hpp"
#include "picture/sample.hpp"
#include "picture/smooth.hpp"

namespace rayface::picture {
namespace {

/// Takes exposed light to a byte of sRGB, by a curve that saturates gently as film does.
class ToneCurve {
 public:
  ToneCurve() {
    for (std::size_t step = 0; step < bytes_.size(); ++step) {
      const double linear = 1 - std::exp(-std::pow(step / kStepsPerRoot, 2));
      bytes_[step] = to_byte(
          255 * (linear < 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055));
    }
  }

  [[nodiscard]] Colour operator()(const Vec3f& light) const {
    const auto byte = [&](float amount) {
      return bytes_[static_cast<std::size_t>(min<double>(sqrt(amount) * kStepsPerRoot, kLast))];
    };
    return {byte(light.x), byte(light.y), byte(light.z)};
  }

 private:
  /// The table goes by the square root of the light, which is dense where the eye is keen.
  static constexpr double kStepsPerRoot = 1500;
  static constexpr std::size_t kLast = 4095;
  std::array<std::uint8_t, kLast + 1> bytes_{};
};

double luminance(const Vec3d& light) { return dot(light, {0.2126, 0.7152, 0.0722}); }

class LightPaint : public Paint {
 public:
  LightPaint(std::array<Values<double>, 3> channels, const PictureOptions& options)
      : channels_(std::move(channels)), options_(&options) {}

  [[nodiscard]] bool is_blank(std::size_t row) const override {
    return !(luminance(light_of(row)) > 0);
  }

  /// Goes by quantiles, which a lamp cannot move however bright it is.
  void fit(std::span<const std::uint32_t> rows) override {
    std::vector<double> sample;
    for (const std::uint32_t row : rows) {
      if (!is_blank(row)) sample.push_back(luminance(light_of(row)));
    }
    if (sample.empty()) return;
    std::ranges::sort(sample);
    const double bright = std::min(quantile(sample, 0.85), 5 * quantile(sample, 0.5));
    gain_ = 0.52 / bright * std::exp2(options_->exposure);
  }

  [[nodiscard]] Colour colour(std::size_t row) const override {
    return curve_(exposed(light_of(row)));
  }
  [[nodiscard]] Colour background() const override {
    return curve_(exposed(as_vector(options_->sky)));
  }
  [[nodiscard]] bool is_light() const override { return true; }

  void paint_smoothly(const GBuffer& g_buffer, std::span<Colour> pixels) const override {
    const std::span<const Fragment> fragments = g_buffer.fragments();
    auto light = vector_paged_in<Vec3f>(fragments.size());
    parallel_for(fragments.size(), [&](std::size_t pixel) {
      const Side side = fragments[pixel].side;
      if (side != Side::none) light[pixel] = exposed(light_of(g_buffer.model().row(side)));
    });
    smooth(g_buffer, light);
    parallel_for(fragments.size(),
                 [&](std::size_t pixel) { pixels[pixel] = curve_(light[pixel]); });
  }

 private:
  /// On the part of the row's face that is not covered.
  [[nodiscard]] Vec3d light_of(std::size_t row) const {
    constexpr double kLeastOpen = 0.02;
    const Values<double>& covered = options_->covered;
    const double open = covered.size() == 0 ? 1 : std::max(1 - covered[row], kLeastOpen);
    return Vec3d{channels_[0][row], channels_[1][row], channels_[2][row]} * (1 / open);
  }

  /// The limit is far into white. It keeps a lamp from flooding its neighbours when smoothed.
  [[nodiscard]] Vec3f exposed(const Vec3d& light) const {
    const auto limited = [&](double amount) {
      return amount > 0 ? static_cast<float>(min(amount * gain_, 16.0)) : 0;
    };
    return {limited(light.x), limited(light.y), limited(light.z)};
  }

  std::array<Values<double>, 3> channels_;
  const PictureOptions* options_;
  ToneCurve curve_;
  double gain_ = 1;
};

}  // namespace

std::unique_ptr<Paint> paint_light(std::array<Values<double>, 3> channels,
                                   const PictureOptions& options) {
  return std::make_unique<LightPaint>(std::move(channels), options);
}

}  // namespace rayface::picture
