#pragma once

#include "kernels/trace/search.hpp"

namespace rayface {

/// The space within `reach` of a triangle and inside a box, as a test for the tree's boxes. The box
/// alone would hold much else for a slanted triangle.
class Prism {
 public:
  RF_INLINE Prism(const Facet& facet, const Box& box, float reach) : box_(box) {
    Triangle<float> turn = facet.triangle;
    for (int edge = 0; edge < 3; ++edge, turn = turn.turned()) {
      // The edges of a sliver say too little of where its inside is.
      const Vec3f inward = facet.is_wide() ? turn.inward(facet.normal) : Vec3f{};
      walls_[edge] = {inward, turn.a, reach * length(inward)};
    }
    const Vec3f heights = facet.heights_of(facet);
    walls_[3] = {facet.normal, turn.a, reach - smallest(heights)};
    walls_[4] = {-facet.normal, turn.a, reach + largest(heights)};
  }

  RF_INLINE bool operator()(const Branch& branch) const {
    if (!branch.overlaps(box_)) return false;
    for (int i = 4; i >= 0; --i) {
      const Wall& wall = walls_[i];
      const float depth =
          dot(branch.centre - wall.point, wall.inward) + dot(branch.half(), abs(wall.inward));
      if (depth < -wall.slack) return false;
    }
    return true;
  }

 private:
  struct Wall {
    Vec3f inward, point;
    float slack;
  };

  Box box_;
  Array<Wall, 5> walls_;
};

}  // namespace rayface
