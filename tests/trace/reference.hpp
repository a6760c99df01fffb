// A brute-force tracer in double precision. It shares no method with the library: it meets whole
// polygons by their planes, in the mesh's own coordinates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "support/shapes.hpp"

namespace rayface::test {

struct ReferenceRay {
  Vec3d origin, direction;
  /// The face that it leaves, if any.
  std::optional<std::size_t> source;
};

struct ReferenceHit {
  /// Or kEscaped.
  std::int32_t face;
  bool on_back;
};

/// Where a ray ends among flat, convex faces. Returns nothing if moving the ray or a face by `blur`
/// could change that.
[[nodiscard]] std::optional<ReferenceHit> trace_reference(const Shape& shape,
                                                          const ReferenceRay& ray, double blur);

/// Whether a ray starts within `blur` of its source, and heads out of its front.
[[nodiscard]] bool leaves_its_source(const Shape& shape, const ReferenceRay& ray, double blur);

}  // namespace rayface::test
