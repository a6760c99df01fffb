// The caller's own rays as a RaySource.
#pragma once

#include "kernels/geometry/frame.hpp"
#include "kernels/trace/ray.hpp"
#include "rayface/vectors.hpp"

namespace rayface {

RF_INLINE std::size_t number_size(const Vectors& vectors) {
  return vectors.is_double ? sizeof(double) : sizeof(float);
}

RF_INLINE Vec3d read_row(const Vectors& vectors, std::uint64_t row) {
  const auto read = [&](const auto* numbers) {
    const auto* const x = numbers + row * vectors.stride;
    return Vec3d{x[0], x[1], x[2]};
  };
  return vectors.is_double ? read(static_cast<const double*>(vectors.data))
                           : read(static_cast<const float*>(vectors.data));
}

/// Zero times an infinity or a NaN is a NaN.
RF_INLINE bool is_finite(const Vec3d& v) { return dot(v, splat(0.0)) == 0; }

struct GivenRays {
  static constexpr bool kLeaveFaces = false;

  Vectors origins, directions;
  Frame frame;
  /// 1 / frame.unit, and the caller's limit in the frame.
  double scale, max_distance;
  bool segments, fronts_only;
  /// Is raised to the complement of the number of each ray that is invalid.
  std::uint64_t* fault;
  /// The caller's number for ray 0.
  std::uint64_t first = 0;

  [[nodiscard]] GivenRays after(std::uint64_t count) const {
    GivenRays rest = *this;
    for (Vectors* vectors : {&rest.origins, &rest.directions}) {
      vectors->data =
          static_cast<const char*>(vectors->data) + count * vectors->stride * number_size(*vectors);
      vectors->count -= count;
    }
    rest.first += count;
    return rest;
  }

  [[nodiscard]] RF_INLINE RayQuery aim(std::uint64_t i) const {
    const Vec3f origin = convert<float>((read_row(origins, i) - frame.centre) * scale);
    const Vec3f step = convert<float>(read_row(directions, i));
    const float size = length(step);
    const bool near = dot(abs(origin), splat(1.0F)) <= 3 * kNear * static_cast<float>(frame.reach);
    if (!(near && size > 0x1p-50F && size < 0x1p50F)) [[unlikely]] {
      return aim_in_double(i);
    }
    return query(origin, step * (1 / size), 0, size);
  }

  /// In the mesh's unit, from the caller's origin.
  [[nodiscard]] RF_INLINE float distance(const RayQuery& query, float in_frame) const {
    return static_cast<float>((query.head_start + in_frame) * frame.unit);
  }

 private:
  /// Float keeps its aim from so many times the mesh's reach.
  static constexpr float kNear = 2;

  [[nodiscard]] RF_INLINE RayQuery query(const Vec3f& origin, const Vec3f& direction,
                                         double head_start, double size) const {
    const float end = segments ? static_cast<float>(size * scale - head_start) : kInfinity;
    const float limit = min(min(static_cast<float>(max_distance - head_start), end), FLT_MAX);
    return {{origin, direction, 0, ordinal(TriangleSide::none)},
            limit,
            false,
            end,
            static_cast<float>(head_start),
            fronts_only};
  }

  /// For a direction that float cannot square, and an origin that must first be moved to the mesh.
  [[nodiscard]] RF_INLINE RayQuery aim_in_double(std::uint64_t i) const {
    const Vec3d point = read_row(origins, i);
    const Vec3d step = read_row(directions, i);
    const double most = largest(abs(step));
    if (!is_finite(point) || !is_finite(step) || most == 0) {
      atomic_max(*fault, ~(first + i));
      return RayQuery::none();
    }
    const Vec3d scaled{step.x / most, step.y / most, step.z / most};
    const Vec3d direction = scaled * (1 / length(scaled));
    const Vec3d far = frame.to_frame(point);
    const double head_start = max(-dot(far, direction) - kNear * frame.reach, 0.0);
    const Vec3d origin = far + direction * head_start;
    if (!(length(origin) <= 3 * kNear * frame.reach)) return RayQuery::none();
    return query(convert<float>(origin), convert<float>(direction), head_start,
                 most * length(scaled));
  }
};

}  // namespace rayface
