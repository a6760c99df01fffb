#include "mesh/frame.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "mesh/rounding.hpp"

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

/// The median of `measure(corner)` over a sample of the corners.
template <class Measure>
double median(const Mesh& mesh, Measure measure) {
  std::vector<double> values(std::min<std::size_t>(mesh.corners.size(), 1021));
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = measure(corner_at(mesh, i * mesh.corners.size() / values.size()));
  }
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

}  // namespace

Frame fit_frame(const Mesh& mesh) {
  // How far the bulk may reach from the median corner, in median distances from that.
  constexpr double kBulkReach = 24;
  // Keeps the cube of any coordinate within the range of float.
  constexpr double kMaxOutlier = 0x1p30;
  // Coarser digits than these were meant as they are.
  constexpr double kMaxRounding = 0x1p-9;

  const Extent full = full_extent(mesh);
  const auto along = [&](int axis) {
    return median(mesh, [=](const Vec3d& p) { return p[axis]; });
  };
  const Vec3d middle{along(0), along(1), along(2)};
  const double spread = median(mesh, [&](const Vec3d& p) { return largest(abs(p - middle)); });
  const double reach = kBulkReach * (spread > 0 ? spread : full.half_size());
  const Vec3d margin = splat(std::max(reach, full.half_size() / kMaxOutlier));
  const Extent bulk{upper(full.low, middle - margin), lower(full.high, middle + margin)};
  const Vec3d centre = (bulk.low + bulk.high) * 0.5;
  const double unit = bulk.half_size() > 0 ? bulk.half_size() : 1;
  const Vec3d rounding =
      lower(bit_cast<Vec3d>(rounding_of(mesh)) * (1 / unit), splat(kMaxRounding));
  return {centre, unit, largest(upper(full.high - centre, centre - full.low)) / unit, rounding};
}

}  // namespace rayface
