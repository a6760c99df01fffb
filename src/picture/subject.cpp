#include "picture/subject.hpp"

#include <algorithm>

#include "backend/tabulate.hpp"
#include "picture/sample.hpp"

namespace rayface::picture {
namespace {

constexpr std::size_t kSampledFaces = 2048;

struct Bounds {
  /// Leaves out a share of the points, of which there must be some, at each end of each axis.
  Bounds(std::span<const Vec3d> points, double outliers) {
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<double> along(points.size());
      std::ranges::transform(points, along.begin(),
                             [&](const Vec3d& point) { return point[axis]; });
      std::ranges::sort(along);
      low = low.with(axis, quantile(along, outliers));
      high = high.with(axis, quantile(along, 1 - outliers));
    }
  }

  [[nodiscard]] double diagonal() const { return length(high - low); }

  Vec3d low{}, high{};
};

/// The corners of faces drawn by weight. A face of many corners gives some of them.
std::vector<Vec3d> sample_corners(const Mesh& mesh, std::span<const double> weights) {
  std::vector<Vec3d> points;
  for (const std::uint32_t face : draw_by_weight(weights, kSampledFaces)) {
    const std::span<const std::uint32_t> corners = mesh.face(face);
    const std::size_t step = corners.size() / 16 + 1;
    for (std::size_t i = points.size() % step; i < corners.size(); i += step) {
      points.push_back(as_vector(mesh.vertices[corners[i]]));
    }
  }
  return points;
}

}  // namespace

Subject::Subject(const Model& model, const Axes& axes) {
  const Mesh& mesh = model.scene().mesh();
  const std::span<const double> areas = model.scene().areas();
  const Vec3f up = convert<float>(axes.up);
  const Values<double> standing_areas = tabulate(areas.size(), [&](std::uint32_t face) {
    return abs(dot(model.normal(side_of<Side>(face)), up)) < 0.999F ? areas[face] : 0;
  });
  points = sample_corners(mesh, areas);
  const std::vector<Vec3d> standing = sample_corners(mesh, standing_areas.view());
  if (points.empty()) points = {splat(-1.0), splat(1.0)};

  // What stands on the ground is the subject, and a low town needs no ground around it. A ground
  // that is not much wider is part of it.
  const Bounds core(standing.empty() ? points : standing, 0.005);
  const bool is_huge = Bounds(points, 0.005).diagonal() > 4 * core.diagonal();
  const Vec3d margin = splat((is_huge ? 0.15 : 2) * core.diagonal());
  const bool is_town = abs(dot(core.high - core.low, axes.up)) < 0.1 * core.diagonal();
  if (is_town && !standing.empty()) points.clear();
  points.insert(points.end(), standing.begin(), standing.end());
  for (Vec3d& point : points) point = upper(lower(point, core.high + margin), core.low - margin);

  const Bounds all(points, 0);
  low = all.low;
  high = all.high;
}

}  // namespace rayface::picture
