#include "scene/frame.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <limits>
#include <vector>

namespace rayface {
namespace {

struct Extent {
  Vec3d low = splat(std::numeric_limits<double>::infinity());
  Vec3d high = -low;

  [[nodiscard]] double half_size() const { return largest(high - low) / 2; }
};

Vec3d corner_at(const Mesh& mesh, std::size_t corner) {
  return bit_cast<Vec3d>(mesh.vertices[mesh.corners[corner]]);
}

Extent full_extent(const Mesh& mesh) {
  const auto join = [](const Extent& a, const Extent& b) {
    return Extent{lower(a.low, b.low), upper(a.high, b.high)};
  };
  const auto extend = [&](const tbb::blocked_range<std::size_t>& corners, Extent extent) {
    for (std::size_t corner = corners.begin(); corner < corners.end(); ++corner) {
      extent = join(extent, {corner_at(mesh, corner), corner_at(mesh, corner)});
    }
    return extent;
  };
  constexpr std::size_t kGrain = 1 << 14;
  return tbb::parallel_reduce(tbb::blocked_range<std::size_t>(0, mesh.corners.size(), kGrain),
                              Extent{}, extend, join);
}

/// Along each axis, the range of the middle half of a sample of the corners.
Extent interquartile_extent(const Mesh& mesh) {
  const std::size_t count = std::min<std::size_t>(mesh.corners.size(), 1021);
  std::vector<double> values(count);
  Extent extent;
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t i = 0; i < count; ++i) {
      values[i] = corner_at(mesh, i * mesh.corners.size() / count)[axis];
    }
    std::sort(values.begin(), values.end());
    extent.low = extent.low.with(axis, values[count / 4]);
    extent.high = extent.high.with(axis, values[count - 1 - count / 4]);
  }
  return extent;
}

}  // namespace

Frame fit_frame(const Mesh& mesh) {
  // How far beyond the middle half the bulk may reach, in half sizes of that.
  constexpr double kBulkReach = 32;
  // Keeps the cube of any coordinate within the range of float.
  constexpr double kMaxOutlier = 0x1p30;

  const Extent full = full_extent(mesh);
  const Extent middle = interquartile_extent(mesh);
  const double spread = middle.half_size() > 0 ? middle.half_size() : full.half_size();
  const Vec3d margin = splat(std::max(kBulkReach * spread, full.half_size() / kMaxOutlier));
  const Extent bulk{upper(full.low, middle.low - margin), lower(full.high, middle.high + margin)};
  return {(bulk.low + bulk.high) * 0.5, bulk.half_size() > 0 ? bulk.half_size() : 1};
}

}  // namespace rayface
