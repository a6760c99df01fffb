#include "picture/g_buffer.hpp"

namespace rayface::picture {
namespace {

Vec3d gaze_of(const Camera& camera) {
  return as_vector(*camera.target) - as_vector(camera.position);
}

}  // namespace

GBuffer::GBuffer(const Model& model, const View& view, int width, int height)
    : model_(&model),
      position_(view.camera->position),
      cutaway_(view.cutaway),
      unit_(length(gaze_of(*view.camera))),
      lens_(gaze_of(*view.camera), view.camera->field_of_view, Axes(*view.up), width, height),
      width_(width),
      height_(height),
      fragments_(vector_paged_in<Fragment>(static_cast<std::size_t>(width) * height)) {
  // Rays go down the columns of low strips, so that a packet or a warp holds a small tile.
  constexpr int kStrip = 4;
  const auto strip_size = static_cast<std::uint32_t>(kStrip * width);
  const auto tile = [&](std::uint32_t ray) {
    const std::uint32_t top = ray / strip_size * kStrip;
    const std::uint32_t rows = std::min<std::uint32_t>(kStrip, height - top);
    return std::pair(ray % strip_size / rows, top + ray % strip_size % rows);
  };
  look(
      fragments_.size(),
      [&](std::size_t ray) {
        const auto [x, y] = tile(ray);
        return Place{x + 0.5F, y + 0.5F};
      },
      [&](std::size_t ray, const Fragment& fragment) {
        const auto [x, y] = tile(ray);
        fragments_[y * width + x] = fragment;
      });
}

}  // namespace rayface::picture
