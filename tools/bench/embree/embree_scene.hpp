// Embree 3 or 4, at its best for watertight tracing: a high-quality tree, in robust mode.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernels/math/vec3.hpp"

struct RTCDeviceTy;
struct RTCSceneTy;

namespace rayface::bench {

struct PlainRay {
  Vec3f origin, direction;
  /// Hits nearer than this are passed over.
  float nearest;
};

/// A way to call Embree.
struct EmbreeMode {
  /// Rays in a packet, or 1.
  int width;
  /// Whether Embree is told that a packet's rays run together.
  bool coherent;

  [[nodiscard]] std::string name() const;
};

class EmbreeScene {
 public:
  /// `corners` has three vertex indices for each triangle. Throws Error if Embree fails.
  EmbreeScene(std::span<const Vec3f> vertices, std::span<const std::uint32_t> corners,
              unsigned threads);

  [[nodiscard]] static std::string version();
  [[nodiscard]] double build_seconds() const { return build_seconds_; }

  /// Single rays, and packets of the widest size that the processor has.
  [[nodiscard]] std::vector<EmbreeMode> modes() const;

  /// The triangle on which a ray ends.
  [[nodiscard]] std::optional<std::uint32_t> first_hit(const PlainRay& ray) const;

  /// How many of the rays have a first hit.
  [[nodiscard]] std::uint64_t count_hits(std::span<const PlainRay> rays, EmbreeMode mode) const;

 private:
  void check() const;

  std::unique_ptr<RTCDeviceTy, void (*)(RTCDeviceTy*)> device_;
  std::unique_ptr<RTCSceneTy, void (*)(RTCSceneTy*)> scene_;
  double build_seconds_ = 0;
};

}  // namespace rayface::bench
