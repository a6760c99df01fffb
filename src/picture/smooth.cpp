// A recursive filter along rows and columns by turns, whose decay follows the distance on the
// surface: the domain transform of Gastal and Oliveira (2011).
#include "picture/smooth.hpp"

#include <tbb/parallel_for.h>

#include "backend/threads.hpp"

namespace rayface::picture {
namespace {

/// Three rounds come close to a Gaussian.
constexpr int kRounds = 3;
/// The distance, in sides of a face, over which a round's weights fall by e. Less lets the faces
/// show through, and more widens shadows.
constexpr float kReach = 0.26F;
/// The same in pixels, which evens out the noise of faces too small to see.
constexpr float kLeastReach = 0.5F;

/// The rows or the columns of a picture.
struct Lines {
  std::size_t count, length;
  /// From a pixel to that of the next line, and to the next of its own line.
  std::size_t across, along;
  /// For each pixel, the share of weight that passes between it and the one before.
  std::vector<float> passing{};
};

/// The side of a square as large as the face, or as the two triangles that make a quad.
float size_of_face(const GBuffer& g_buffer, Side side) {
  const Scene& scene = g_buffer.model().scene();
  const double halves = scene.mesh().face(index_of(side)).size() == 3 ? 2 : 1;
  return static_cast<float>(sqrt(halves * scene.areas()[index_of(side)]) / g_buffer.unit());
}

void find_passing(const GBuffer& g_buffer, std::span<const float> sizes, Lines& lines) {
  const std::span<const Fragment> fragments = g_buffer.fragments();
  lines.passing = vector_paged_in<float>(fragments.size());
  tbb::parallel_for(lines.along, fragments.size(), [&](std::size_t pixel) {
    const std::size_t before = pixel - lines.along;
    if (fragments[pixel].side == Side::none ||
        !g_buffer.are_joined(fragments[pixel], fragments[before]))
      return;
    const float step = length(fragments[pixel].point - fragments[before].point);
    const float reaches = step / (kReach * min(sizes[pixel], sizes[before]));
    lines.passing[pixel] = std::exp(-min(reaches, 1 / kLeastReach));
  });
}

/// Light, and the weight that it was gathered with.
struct Sum {
  Vec3f light;
  float weight;

  [[nodiscard]] Sum faded(float share) const { return {light * share, weight * share}; }
  friend Sum operator+(const Sum& a, const Sum& b) {
    return {a.light + b.light, a.weight + b.weight};
  }
};

/// Takes a few lines side by side, so that columns use whole cache lines.
void blur(const Lines& lines, std::span<Vec3f> light) {
  constexpr std::size_t kBundle = 8;
  tbb::parallel_for(std::size_t{0}, lines.count, kBundle, [&](std::size_t first) {
    const std::size_t bundle = std::min(kBundle, lines.count - first);
    std::vector<Sum> before(lines.length * bundle);
    std::array<Sum, kBundle> running{};
    for (std::size_t i = 0; i < lines.length; ++i) {
      for (std::size_t k = 0; k < bundle; ++k) {
        const std::size_t pixel = (first + k) * lines.across + i * lines.along;
        running[k] = running[k].faded(lines.passing[pixel]) + Sum{light[pixel], 1};
        before[i * bundle + k] = running[k];
      }
    }
    running = {};
    for (std::size_t i = lines.length; i-- > 0;) {
      for (std::size_t k = 0; k < bundle; ++k) {
        const std::size_t pixel = (first + k) * lines.across + i * lines.along;
        const Sum all = before[i * bundle + k] + running[k];
        running[k] = (running[k] + Sum{light[pixel], 1}).faded(lines.passing[pixel]);
        light[pixel] = all.light * (1 / all.weight);
      }
    }
  });
}

}  // namespace

void smooth(const GBuffer& g_buffer, std::span<Vec3f> light) {
  const std::span<const Fragment> fragments = g_buffer.fragments();
  auto sizes = vector_paged_in<float>(fragments.size());
  parallel_for(fragments.size(), [&](std::size_t pixel) {
    if (fragments[pixel].side != Side::none)
      sizes[pixel] = size_of_face(g_buffer, fragments[pixel].side);
  });

  const std::size_t width = g_buffer.width();
  const std::size_t height = g_buffer.height();
  std::array both{Lines{height, width, width, 1}, Lines{width, height, 1, width}};
  for (Lines& lines : both) find_passing(g_buffer, sizes, lines);
  for (int round = 0; round < kRounds; ++round) {
    for (const Lines& lines : both) blur(lines, light);
  }
}

}  // namespace rayface::picture
