#pragma once

#include <array>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "backend/backend.hpp"
#include "backend/threads.hpp"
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

  /// Calls `use` with a back end of its own, so that queries can run side by side.
  virtual void lend_backend(const std::function<void(AnyBackend)>& use) const = 0;

  /// The first call finds them. Any thread may call it.
  [[nodiscard]] const OpenParts& open_parts(bool two_sided) const;

  /// For each face.
  [[nodiscard]] virtual std::vector<FaceContact> contacts() const = 0;

 protected:
  /// It is never called from two threads at once.
  [[nodiscard]] virtual OpenParts make_open_parts(bool two_sided) const = 0;

  void forget_open_parts() { open_parts_ = {}; }

 private:
  mutable std::mutex finding_;
  mutable std::array<std::optional<OpenParts>, 2> open_parts_;
};

[[nodiscard]] std::unique_ptr<Tracer> make_cpu_tracer(const TriangulatedMesh& input,
                                                      const SceneOptions& options);

/// Throws DeviceError if the card cannot be used.
[[nodiscard]] std::unique_ptr<Tracer> make_cuda_tracer(const TriangulatedMesh& input,
                                                       const SceneOptions& options);

/// Returns `query(back end, prepared scene)`, run on the scene's back end and within its threads.
template <class Query>
auto run_query(const Scene& scene, const Query& query) {
  const Tracer& tracer = scene.tracer();
  std::optional<std::invoke_result_t<Query, CpuBackend&, const PreparedScene&>> result;
  const auto run = [&](auto* backend) { result.emplace(query(*backend, tracer.prepared())); };
  with_threads(scene.options().threads,
               [&] { tracer.lend_backend([&](AnyBackend backend) { std::visit(run, backend); }); });
  return std::move(*result);
}

}  // namespace rayface
