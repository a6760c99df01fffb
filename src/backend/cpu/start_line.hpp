#pragma once

#include "backend/cpu/ray_packet.hpp"

namespace rayface::HWY_NAMESPACE {

/// A ray with all that its tests need.
struct Start {
  std::uint64_t number;
  Shot shot;
  BoxRay<float> box_ray;
  FaceRay<float> face_ray;
};

/// Hands out the rays of a source one by one, but makes them ready a packet at a time.
template <class Source>
class StartLine {
 public:
  RF_INLINE StartLine(const Faces& faces, const Source& source, std::uint64_t first,
                      std::uint64_t end)
      : faces_(faces), source_(source), first_(first), next_(first), end_(end) {}

  [[nodiscard]] RF_INLINE bool empty() const { return next_ == end_; }

  RF_INLINE void take(Start& start) {
    const auto i = static_cast<int>((next_ - first_) % kLanes<Real>);
    if (i == 0) make_ready();
    start.number = next_++;
    start.shot = packet_.shots[i];
    pick_lane(box_rays_, i, start.box_ray);
    pick_lane(face_rays_, i, start.face_ray);
  }

 private:
  using Real = WidestReal;

  /// The reverse of `gather`, for one ray.
  template <template <class> class Struct>
  static RF_INLINE void pick_lane(const Struct<Real>& columns, int index, Struct<float>& row) {
    for (std::size_t word = 0; word < sizeof(row) / sizeof(float); ++word) {
      const float value = lane(reinterpret_cast<const Real*>(&columns)[word], index);
      memcpy(reinterpret_cast<char*>(&row) + word * sizeof(float), &value, sizeof(float));
    }
  }

  RF_INLINE void make_ready() {
    packet_.aim(faces_, source_, next_, end_);
    box_rays_ = BoxRay<Real>(packet_.rays);
    face_rays_ = FaceRay<Real>(packet_.rays);
  }

  const Faces& faces_;
  const Source& source_;
  std::uint64_t first_, next_, end_;
  RayPacket packet_;
  BoxRay<Real> box_rays_;
  FaceRay<Real> face_rays_;
};

}  // namespace rayface::HWY_NAMESPACE
