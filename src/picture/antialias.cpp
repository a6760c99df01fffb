#include "picture/antialias.hpp"

#include <cstdlib>

#include "backend/threads.hpp"

namespace rayface::picture {
namespace {

/// Where a pixel on an edge is sampled besides its centre, in ninths of its side. No two samples
/// share a row or a column, so an edge near either axis gets nine steps.
constexpr std::array<std::array<int, 2>, 8> kSamples{
    {{-4, -2}, {-3, 3}, {-2, -1}, {-1, -4}, {1, 4}, {2, 1}, {3, -3}, {4, 2}}};
/// A little more than a ninth, since samples that overlap the next pixel make smoother lines.
constexpr float kSampleStep = 0.135F;

bool are_alike(Colour a, Colour b) {
  constexpr int kUnnoticed = 16;
  return std::abs(a[0] - b[0]) + std::abs(a[1] - b[1]) + std::abs(a[2] - b[2]) < kUnnoticed;
}

Vec3f as_levels(Colour colour) { return {1.F * colour[0], 1.F * colour[1], 1.F * colour[2]}; }
Colour as_colour(const Vec3f& levels) {
  return {to_byte(levels.x), to_byte(levels.y), to_byte(levels.z)};
}

class Antialiaser {
 public:
  Antialiaser(const GBuffer& g_buffer, const Paint& paint)
      : g_buffer_(g_buffer),
        paint_(paint),
        fragments_(g_buffer.fragments()),
        width_(g_buffer.width()),
        is_light_(paint.is_light()),
        background_(paint.background()),
        centres_(fragments_.size()) {
    const Lens& lens = g_buffer.lens();
    lamp_ = convert<float>(normalised(lens.forward + lens.down * 0.8 + lens.right * 0.45));
    if (is_light_) paint.paint_smoothly(g_buffer, centres_);
    parallel_for(fragments_.size(), [&](std::size_t pixel) {
      if (!is_lit(fragments_[pixel])) centres_[pixel] = flat_colour(fragments_[pixel]);
    });
  }

  void antialias(std::span<Colour> pixels) const {
    std::ranges::copy(centres_, pixels.begin());
    const std::vector<std::uint32_t> edges = edge_pixels();
    constexpr std::size_t kAtOnce = 1 << 16;
    auto samples = vector_paged_in<Fragment>(std::min(edges.size(), kAtOnce) * kSamples.size());
    for (std::size_t first = 0; first < edges.size(); first += kAtOnce) {
      const auto some = std::span(edges).subspan(first, std::min(edges.size() - first, kAtOnce));
      const auto place = [&](std::size_t ray) {
        const std::uint32_t pixel = some[ray / kSamples.size()];
        const std::uint32_t y = pixel / width_;
        const auto [right, down] = kSamples[ray % kSamples.size()];
        return GBuffer::Place{pixel % width_ + 0.5F + right * kSampleStep,
                              y + 0.5F + down * kSampleStep};
      };
      g_buffer_.look(some.size() * kSamples.size(), place,
                     [&](std::size_t ray, const Fragment& fragment) { samples[ray] = fragment; });
      parallel_for(some.size(), [&](std::size_t i) {
        pixels[some[i]] = blend(some[i], {&samples[i * kSamples.size()], kSamples.size()});
      });
    }
  }

 private:
  /// Whether a fragment shows light. A back that was not solved for has none.
  [[nodiscard]] bool is_lit(const Fragment& fragment) const {
    return is_light_ && fragment.side != Side::none &&
           (g_buffer_.model().is_two_sided() || !is_back(fragment.side));
  }

  /// The colour of a fragment, taken alone.
  [[nodiscard]] Colour flat_colour(const Fragment& fragment) const {
    if (fragment.side == Side::none) return background_;
    const Model& model = g_buffer_.model();
    if (is_lit(fragment)) return paint_.colour(model.row(fragment.side));

    constexpr Colour kUnlit{56, 56, 56};
    const Vec3f& normal = model.normal(fragment.side);
    const float facing = dot(normal, lamp_) * copysign(1, dot(normal, fragment.point));
    const float shade = min(0.82F + 0.22F * max(facing, -0.2F), 1.F);
    return as_colour(as_levels(is_light_ ? kUnlit : paint_.colour(model.row(fragment.side))) *
                     shade);
  }

  /// A pixel's neighbours to the left, right, top and bottom. Past the border it stands for them.
  [[nodiscard]] std::array<std::uint32_t, 4> around(std::uint32_t pixel) const {
    const std::uint32_t x = pixel % width_;
    return {x > 0 ? pixel - 1 : pixel, x + 1 < width_ ? pixel + 1 : pixel,
            pixel >= width_ ? pixel - width_ : pixel,
            pixel + width_ < fragments_.size() ? pixel + width_ : pixel};
  }

  [[nodiscard]] bool is_on_edge(std::uint32_t pixel) const {
    return std::ranges::any_of(around(pixel), [&](std::uint32_t other) {
      if (fragments_[other].side == fragments_[pixel].side) return false;
      const bool alike = are_alike(centres_[pixel], centres_[other]);
      if (alike && is_light_) return false;
      return (!alike && !is_light_) || !g_buffer_.are_joined(fragments_[pixel], fragments_[other]);
    });
  }

  [[nodiscard]] std::vector<std::uint32_t> edge_pixels() const {
    std::vector<std::uint8_t> on_edge(fragments_.size());
    parallel_for(fragments_.size(),
                 [&](std::size_t pixel) { on_edge[pixel] = is_on_edge(pixel) ? 1 : 0; });
    std::vector<std::uint32_t> edges;
    for (std::uint32_t pixel = 0; pixel < on_edge.size(); ++pixel) {
      if (on_edge[pixel] != 0) edges.push_back(pixel);
    }
    return edges;
  }

  /// Light is smoothed at the centres alone, so a sample takes that of a centre on its surface.
  [[nodiscard]] Colour colour_near(std::uint32_t pixel, const Fragment& sample) const {
    if (sample.side == fragments_[pixel].side) return centres_[pixel];
    if (!is_lit(sample)) return flat_colour(sample);
    if (g_buffer_.are_joined(sample, fragments_[pixel])) return centres_[pixel];
    for (const std::uint32_t other : around(pixel)) {
      if (g_buffer_.are_joined(sample, fragments_[other])) return centres_[other];
    }
    return flat_colour(sample);
  }

  /// Averages squares, which are near enough to linear light. A pixel that two surfaces share is
  /// darkened into an outline.
  [[nodiscard]] Colour blend(std::uint32_t pixel, std::span<const Fragment> samples) const {
    const auto squared = [](Colour colour) {
      const Vec3f levels = as_levels(colour);
      return Vec3f{levels.x * levels.x, levels.y * levels.y, levels.z * levels.z};
    };
    const float weight = 1.F / (kSamples.size() + 1);
    Vec3f mean = squared(centres_[pixel]) * weight;
    float apart = 0;
    for (const Fragment& sample : samples) {
      mean = mean + squared(colour_near(pixel, sample)) * weight;
      if (!is_light_ && !g_buffer_.are_joined(fragments_[pixel], sample)) apart += weight;
    }
    const float outline = 1 - 0.5F * min(apart, 0.5F);
    return as_colour(Vec3f{sqrt(mean.x), sqrt(mean.y), sqrt(mean.z)} * outline);
  }

  const GBuffer& g_buffer_;
  const Paint& paint_;
  std::span<const Fragment> fragments_;
  std::uint32_t width_;
  bool is_light_;
  Colour background_;
  /// The way in which the light for shading travels: from above the viewer's left shoulder.
  Vec3f lamp_{};
  /// The colour at the centre of each pixel.
  std::vector<Colour> centres_;
};

}  // namespace

void antialias(const GBuffer& g_buffer, const Paint& paint, std::span<Colour> pixels) {
  Antialiaser(g_buffer, paint).antialias(pixels);
}

}  // namespace rayface::picture
