#pragma once

#include <cfloat>

#include "kernels/emit/hemisphere.hpp"
#include "kernels/geometry/tree.hpp"
#include "kernels/trace/contact.hpp"

namespace rayface {

/// An emitter as the search for its outlook sees it.
class Viewpoint {
 public:
  RF_INLINE Viewpoint(const Faces& faces, Side emitter)
      : faces_(faces),
        back_(emitter % 2),
        first_(faces.first_triangle[emitter / 2]),
        end_(faces.first_triangle[emitter / 2 + 1]),
        area_(faces.area[emitter / 2]) {
    const Facet base(faces, source(first_));
    point_ = base.triangle.a;
    normal_ = base.normal;
    float epsilon = 0;
    for (std::uint32_t triangle = first_; triangle < end_; ++triangle) {
      const Facet facet(faces, source(triangle));
      box_ = merge(box_, bounds(facet.triangle));
      epsilon = max(epsilon, facet.triangle.epsilon());
      sag_ = max(sag_, -smallest(base.heights_of(facet)));
      tilt_ = max(tilt_, length(facet.normal - normal_));
    }
    box_ = box_.widened(epsilon);
    // A ray starts an epsilon low, and may run that far backwards at its least climb.
    sag_ += 3 * epsilon;
    lead_ = epsilon / kMinCosine;
  }

  [[nodiscard]] RF_INLINE const Box& box() const { return box_; }

  /// A rough share of the rays that enter a branch. It is 0 only if none can end there.
  [[nodiscard]] RF_INLINE float exposure(const Branch& branch) const {
    const Vec3f half = branch.half();
    const float top = dot(branch.centre - point_, normal_) + dot(half, abs(normal_));
    // Measured along one axis, the gap to the emitter is too short; along all three, too long.
    const Vec3f offset = abs(branch.centre - box_.centre());
    const Vec3f reach = half + box_.size() * 0.5F;
    const float gap = max(largest(offset - reach), 0.0F);
    const float farthest = dot(offset + reach, splat(1.0F));
    if (top + sag_ + tilt_ * (farthest + lead_) < 0.9F * kMinCosine * gap) return 0;

    // The weights are fitted to indoor and city scenes.
    const float size = half.x * (half.y + half.z) + half.y * half.z;
    const float height = max(top, 0.0F) + sag_;
    const float whole = (size + 5 * gap * gap + area_ / 8) * (height + 10 * gap);
    return max(size * height * rough_inverse(whole), FLT_MIN);
  }

  /// False only if no ray can end on a pair.
  [[nodiscard]] RF_INLINE bool may_block(std::uint32_t pair) const {
    if (end_ - first_ > kMaxTrianglesCompared) return true;
    const std::uint32_t end_slot = 2 * pair + (faces_.pairs[pair].is_lone() ? 1 : 2);
    for (std::uint32_t triangle = first_; triangle < end_; ++triangle) {
      const Side side = source(triangle);
      const Facet from(faces_, side);
      for (std::uint32_t slot = 2 * pair; slot < end_slot; ++slot) {
        if (slot == side / 2) continue;
        // Any crossing of a triangle that stays this low is a contact.
        const float top = largest(from.heights_of(Facet(faces_, 2 * slot)));
        if (top > from.triangle.epsilon()) return true;
        if (classify_contact(faces_, side, slot) != Contact::none) return true;
      }
    }
    return false;
  }

 private:
  /// Faces of more triangles than this keep all leaves, rather than compare each with each.
  static constexpr std::uint32_t kMaxTrianglesCompared = 4;

  [[nodiscard]] RF_INLINE Side source(std::uint32_t triangle) const {
    return 2 * faces_.slot[triangle] + back_;
  }

  const Faces& faces_;
  std::uint32_t back_, first_, end_;
  float area_;
  Box box_ = Box::empty();
  /// The first triangle's plane, and how far the others sink below it and turn from it.
  Vec3f point_{}, normal_{};
  float sag_ = 0, tilt_ = 0;
  float lead_ = 0;
};

}  // namespace rayface
