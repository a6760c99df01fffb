#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "exec/threads.hpp"
#include "query/shooters.hpp"
#include "rayface/scene.hpp"
#include "scene/prepared.hpp"

namespace rayface {

/// A back end, and the scene that it has prepared.
class Tracer {
 public:
  Tracer() = default;
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  virtual ~Tracer() = default;

  [[nodiscard]] virtual Backend backend() const = 0;
  [[nodiscard]] virtual std::string device_name() const = 0;
  [[nodiscard]] virtual const PreparedScene& prepared() const = 0;

  /// Takes another mesh. If it throws, the last one stays.
  virtual void replace(const TriangulatedMesh& input, const SceneOptions& options) = 0;

  /// Calls `use` with a shooter of its own, so that queries can run side by side.
  virtual void lend_shooter(const std::function<void(AnyShooter)>& use) const = 0;
};

[[nodiscard]] std::unique_ptr<Tracer> make_cpu_tracer(const TriangulatedMesh& input,
                                                      const SceneOptions& options);

/// Throws DeviceError if the card cannot be used.
[[nodiscard]] std::unique_ptr<Tracer> make_cuda_tracer(const TriangulatedMesh& input,
                                                       const SceneOptions& options);

/// Returns `query(shooter, prepared scene)`, run on the scene's back end and within its threads.
template <class Query>
auto run_query(const Scene& scene, const Query& query) {
  const Tracer& tracer = scene.tracer();
  std::optional<std::invoke_result_t<Query, CpuShooter&, const PreparedScene&>> result;
  const auto run = [&](auto* shooter) { result.emplace(query(*shooter, tracer.prepared())); };
  with_threads(scene.options().threads,
               [&] { tracer.lend_shooter([&](AnyShooter shooter) { std::visit(run, shooter); }); });
  return std::move(*result);
}

}  // namespace rayface
