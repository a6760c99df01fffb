#pragma once

#include <vector>

#include "kernels/geometry/side.hpp"
#include "kernels/math/box.hpp"
#include "rayface/cast.hpp"

namespace rayface::picture {

/// A scene as a picture needs it. It borrows the scene.
class Model {
 public:
  /// `sides` is the number of rows that each face has in the fields.
  Model(const Scene& scene, std::size_t sides);

  [[nodiscard]] const Scene& scene() const { return *scene_; }
  [[nodiscard]] bool is_two_sided() const { return sides_ == 2; }
  [[nodiscard]] std::uint32_t row(Side side) const { return row_of(side, is_two_sided()); }

  /// A unit vector along the face's normal or against it.
  [[nodiscard]] const Vec3f& normal(Side side) const { return normals_[index_of(side)]; }

  [[nodiscard]] std::uint32_t material(Side side) const {
    const std::vector<std::uint32_t>& materials = scene_->mesh().materials.of_face;
    return materials.empty() ? 0 : materials[index_of(side)];
  }

 private:
  const Scene* scene_;
  std::size_t sides_;
  std::vector<Vec3f> normals_;
};

[[nodiscard]] inline Side side_hit(const Hits& hits, std::size_t ray) {
  const std::int32_t face = hits.face[ray];
  return face == kEscaped ? Side::none : side_of<Side>(face, hits.back[ray] != 0);
}

}  // namespace rayface::picture
