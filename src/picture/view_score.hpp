#pragma once

#include <span>
#include <vector>

#include "picture/paint.hpp"
#include "picture/subject.hpp"

namespace rayface::picture {

/// A view that may be taken.
struct Pose {
  Vec3d position, gaze;
  double field_of_view;
};

/// How much a thumbnail shows, in nats, and the share of it that the scene fills.
struct ViewScore {
  double information, fill;
  /// The part of the information that is variety of planes: below 2 for a bare box.
  double detail;
};

/// Scores poses by what a thumbnail from each shows. It borrows its arguments.
struct ViewScorer {
  const Model& model;
  const Paint& paint;
  const Subject& subject;
  Axes axes;
  /// The picture's width over its height.
  double aspect;

  [[nodiscard]] std::vector<ViewScore> operator()(std::span<const Pose> poses, bool cutaway) const;

  /// Its sides are 1 and `aspect` long.
  [[nodiscard]] Lens lens(const Pose& pose) const {
    return {pose.gaze, pose.field_of_view, axes, aspect, 1};
  }
};

}  // namespace rayface::picture
