#pragma once

#include <memory>
#include <string>

#include "rayface/count.hpp"
#include "rayface/view_factors.hpp"
#include "scene/prepared.hpp"

namespace rayface {

/// A prepared scene on one back end, with a function for each query.
class Tracer {
 public:
  Tracer() = default;
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  virtual ~Tracer() = default;

  [[nodiscard]] virtual Backend backend() const = 0;
  [[nodiscard]] virtual std::string device_name() const = 0;
  [[nodiscard]] virtual const PreparedScene& prepared() const = 0;

  [[nodiscard]] virtual Counts count(const CountOptions& options) const = 0;
  [[nodiscard]] virtual ViewFactors view_factors(const Mesh& mesh,
                                                 const ViewFactorOptions& options) const = 0;

  /// As SceneOptions has it. Queries are called within `with_threads`.
  unsigned threads = 0;
};

[[nodiscard]] std::unique_ptr<Tracer> make_cpu_tracer(const TriangulatedMesh& input,
                                                      const SceneOptions& options);

/// Throws DeviceError if the card cannot be used.
[[nodiscard]] std::unique_ptr<Tracer> make_cuda_tracer(const TriangulatedMesh& input,
                                                       const SceneOptions& options);

}  // namespace rayface
