#pragma once

#include <algorithm>
#include <vector>

#include "backend/host_memory.hpp"
#include "backend/threads.hpp"
#include "picture/lens.hpp"
#include "picture/model.hpp"

namespace rayface::picture {

/// What a ray from the camera meets.
struct Fragment {
  Side side;
  /// From the camera, in units of the distance to its target. On a miss it is meaningless.
  Vec3f point;
};

/// What a camera sees at the centre of each pixel. It borrows the model.
class GBuffer {
 public:
  /// Nothing in the view may be empty.
  GBuffer(const Model& model, const View& view, int width, int height);

  /// In pixels, from the top left.
  struct Place {
    float x, y;
  };

  /// Calls `take(i, fragment)` with what shows at `place(i)`, for each i below `count`, on several
  /// threads. Places that are close in this order should be so on the screen.
  template <class Locate, class Take>
  void look(std::size_t count, const Locate& place, const Take& take) const {
    constexpr std::size_t kBand = 1 << 19;
    auto directions = vector_paged_in<Vec3f>(std::min(count, kBand));
    for (std::size_t first = 0; first < count; first += kBand) {
      const std::size_t rays = std::min(count - first, kBand);
      parallel_for(rays, [&](std::size_t ray) {
        const Place at = place(first + ray);
        directions[ray] = lens_.direction(at.x, at.y);
      });
      const Hits hits =
          cast(model_->scene(), {{position_.data(), rays, 0}, {&directions[0].x, rays}},
               {.fronts_only = cutaway_});
      const auto per_unit = static_cast<float>(1 / unit_);
      parallel_for(rays, [&](std::size_t ray) {
        take(first + ray, {side_hit(hits, ray), directions[ray] * (hits.distance[ray] * per_unit)});
      });
    }
  }

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const Lens& lens() const { return lens_; }
  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  /// The length in the mesh that is 1 in a fragment's point.
  [[nodiscard]] double unit() const { return unit_; }
  /// Row by row.
  [[nodiscard]] std::span<const Fragment> fragments() const { return fragments_; }

  /// Whether two fragments, about a pixel apart, lie on one smooth surface of one material.
  [[nodiscard]] bool are_joined(const Fragment& a, const Fragment& b) const {
    if (a.side == b.side) return true;
    if (a.side == Side::none || b.side == Side::none || is_back(a.side) != is_back(b.side))
      return false;
    constexpr float kCosineOfCrease = 0.82F;  // 35 degrees.
    const Vec3f normal = model_->normal(a.side);
    return model_->material(a.side) == model_->material(b.side) &&
           abs(dot(normal, model_->normal(b.side))) > kCosineOfCrease &&
           abs(dot(normal, b.point - a.point)) < lens_.pixel * length(a.point);
  }

 private:
  const Model* model_;
  Point position_;
  bool cutaway_;
  double unit_;
  Lens lens_;
  int width_, height_;
  std::vector<Fragment> fragments_;
};

}  // namespace rayface::picture
