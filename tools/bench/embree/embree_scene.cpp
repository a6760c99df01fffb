#include "bench/embree/embree_scene.hpp"

#if RAYFACE_EMBREE >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <algorithm>
#include <array>

#include <spdlog/common.h>  // stopwatch.h lacks an include of its own.
#include <spdlog/stopwatch.h>
#include "rayface/error.hpp"

namespace rayface::bench {
namespace {

/// Calls one of the `rtcIntersect` functions, whose last parameters differ between the versions.
template <class Function, class RayHit, class... Leading>
void intersect(Function function, RayHit& rays, bool coherent, Leading... leading) {
#if RAYFACE_EMBREE >= 4
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  if (coherent) arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
  function(leading..., &rays, &arguments);
#else
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  if (coherent) context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  function(leading..., &context, &rays);
#endif
}

/// Fills in a single ray or one ray of a packet: `slot(member)` is its place in either.
template <class RayHit, class Slot>
void set_ray(RayHit& query, const PlainRay& ray, Slot slot) {
  slot(query.ray.org_x) = ray.origin.x;
  slot(query.ray.org_y) = ray.origin.y;
  slot(query.ray.org_z) = ray.origin.z;
  slot(query.ray.dir_x) = ray.direction.x;
  slot(query.ray.dir_y) = ray.direction.y;
  slot(query.ray.dir_z) = ray.direction.z;
  slot(query.ray.tnear) = ray.nearest;
  slot(query.ray.tfar) = kInfinity;
  slot(query.ray.mask) = ~0U;
  slot(query.hit.geomID) = RTC_INVALID_GEOMETRY_ID;
}

template <class Packet, class Function>
std::uint64_t count_in_packets(Function function, RTCScene scene, std::span<const PlainRay> rays,
                               bool coherent) {
  constexpr std::size_t kWidth = sizeof(Packet::ray.tfar) / sizeof(float);
  std::uint64_t hits = 0;
  Packet packet{};
  for (std::size_t first = 0; first < rays.size(); first += kWidth) {
    const std::size_t count = std::min(kWidth, rays.size() - first);
    alignas(Packet) std::array<int, kWidth> valid{};
    for (std::size_t i = 0; i < count; ++i) {
      set_ray(
          packet, rays[first + i], [i](auto& lanes) -> auto& { return lanes[i]; });
      valid[i] = -1;
    }
    intersect(function, packet, coherent, valid.data(), scene);
    hits +=
        count - std::count(packet.hit.geomID, packet.hit.geomID + count, RTC_INVALID_GEOMETRY_ID);
  }
  return hits;
}

/// Gives a geometry its own copy of a buffer, padded as Embree needs it.
template <class T>
void set_buffer(RTCGeometry geometry, RTCBufferType type, RTCFormat format,
                std::span<const T> items) {
  constexpr std::size_t kStride = 12;
  void* const buffer =
      rtcSetNewGeometryBuffer(geometry, type, 0, format, kStride, items.size_bytes() / kStride);
  if (buffer != nullptr) std::ranges::copy(items, static_cast<T*>(buffer));
}

}  // namespace

std::string EmbreeMode::name() const {
  if (width == 1) return "single rays";
  return (coherent ? "coherent packets of " : "packets of ") + std::to_string(width);
}

EmbreeScene::EmbreeScene(std::span<const Vec3f> vertices, std::span<const std::uint32_t> corners,
                         unsigned threads)
    : device_(rtcNewDevice(("threads=" + std::to_string(threads)).c_str()), rtcReleaseDevice),
      scene_(nullptr, rtcReleaseScene) {
  check();
  const spdlog::stopwatch watch;
  scene_.reset(rtcNewScene(device_.get()));
  rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST);
  rtcSetSceneBuildQuality(scene_.get(), RTC_BUILD_QUALITY_HIGH);
  RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
  set_buffer(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, vertices);
  set_buffer(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, corners);
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(scene_.get(), geometry);
  rtcReleaseGeometry(geometry);
  rtcCommitScene(scene_.get());
  build_seconds_ = watch.elapsed().count();
  check();
}

void EmbreeScene::check() const {
  const RTCError error = rtcGetDeviceError(device_.get());
  if (error != RTC_ERROR_NONE) throw Error("Embree failed with error " + std::to_string(error));
}

std::string EmbreeScene::version() { return RTC_VERSION_STRING; }

std::vector<EmbreeMode> EmbreeScene::modes() const {
  for (const auto& [width, native] : {std::pair{16, RTC_DEVICE_PROPERTY_NATIVE_RAY16_SUPPORTED},
                                      {8, RTC_DEVICE_PROPERTY_NATIVE_RAY8_SUPPORTED},
                                      {4, RTC_DEVICE_PROPERTY_NATIVE_RAY4_SUPPORTED}}) {
    if (rtcGetDeviceProperty(device_.get(), native) != 0) {
      return {{1, false}, {width, false}, {width, true}};
    }
  }
  return {{1, false}};
}

std::optional<std::uint32_t> EmbreeScene::first_hit(const PlainRay& ray) const {
  RTCRayHit query{};
  set_ray(
      query, ray, [](auto& member) -> auto& { return member; });
  intersect(rtcIntersect1, query, false, scene_.get());
  if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
  return query.hit.primID;
}

std::uint64_t EmbreeScene::count_hits(std::span<const PlainRay> rays, EmbreeMode mode) const {
  switch (mode.width) {
    case 16:
      return count_in_packets<RTCRayHit16>(rtcIntersect16, scene_.get(), rays, mode.coherent);
    case 8:
      return count_in_packets<RTCRayHit8>(rtcIntersect8, scene_.get(), rays, mode.coherent);
    case 4:
      return count_in_packets<RTCRayHit4>(rtcIntersect4, scene_.get(), rays, mode.coherent);
    default:
      return std::ranges::count_if(rays,
                                   [&](const PlainRay& ray) { return first_hit(ray).has_value(); });
  }
}

}  // namespace rayface::bench
