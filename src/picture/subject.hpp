#pragma once

#include <vector>

#include "picture/lens.hpp"
#include "picture/model.hpp"

namespace rayface::picture {

/// The part of a scene that a picture should frame: all of it, but for stray faces and the far
/// parts of a huge ground.
struct Subject {
  Subject(const Model& model, const Axes& axes);

  [[nodiscard]] Vec3d centre() const { return (low + high) * 0.5; }
  [[nodiscard]] double diagonal() const { return length(high - low); }

  Vec3d low{}, high{};
  /// Some thousand points that outline it.
  std::vector<Vec3d> points;
};

}  // namespace rayface::picture
