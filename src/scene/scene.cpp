#include "rayface/scene.hpp"

#include <spdlog/spdlog.h>

#include <utility>
#include <vector>

#include "exec/threads.hpp"
#include "polygon/triangulate.hpp"
#include "query/volleys.hpp"
#include "rayface/error.hpp"
#include "scene/tracer.hpp"
#include "scene/validate.hpp"

namespace rayface {
namespace {

std::unique_ptr<Tracer> make_tracer(const Mesh& mesh, const SceneOptions& options) {
  validate(mesh);
  const bool all_triangles = mesh.corners.size() == 3 * mesh.face_count();
  const auto cut = all_triangles ? std::vector<std::uint32_t>() : triangulate(mesh, options.flip);
  const TriangulatedMesh input{mesh, all_triangles ? mesh.corners : cut, fit_frame(mesh),
                               options.flip};
  if (prefers_gpu(mesh.face_count(), options)) {
    try {
      return make_cuda_tracer(input, options);
    } catch (const DeviceError& error) {
      if (options.backend == Backend::cuda) throw;
      spdlog::debug("taking the CPU: {}", error.what());
    }
  }
  return make_cpu_tracer(input, options);
}

}  // namespace

bool prefers_gpu(std::uint64_t faces, const SceneOptions& options) {
  if (options.backend != Backend::automatic) return options.backend == Backend::cuda;
  // About what one core traces while CUDA starts, and what preparing a face costs it, in rays.
  constexpr double kRaysPerCudaStart = 2.5e6;
  constexpr double kRaysPerFacePrepared = 20;
  const auto rays = static_cast<double>(options.expected_rays) *
                    static_cast<double>(relative_ray_cost(faces / 2, options.method));
  return static_cast<double>(faces) * (rays + kRaysPerFacePrepared) >
         kRaysPerCudaStart * thread_count(options.threads);
}

Scene::Scene(Mesh mesh, const SceneOptions& options)
    : mesh_(std::move(mesh)),
      tracer_(with_threads(options.threads, [&] { return make_tracer(mesh_, options); })) {
  tracer_->threads = options.threads;
}

Scene::Scene(Scene&&) noexcept = default;
Scene& Scene::operator=(Scene&&) noexcept = default;
Scene::~Scene() = default;

std::span<const double> Scene::areas() const { return tracer_->prepared().areas; }
Backend Scene::backend() const { return tracer_->backend(); }
std::string Scene::device_name() const { return tracer_->device_name(); }
std::uint64_t Scene::memory_bytes() const { return tracer_->prepared().bytes(); }

}  // namespace rayface
