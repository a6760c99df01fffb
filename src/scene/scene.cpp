#include "rayface/scene.hpp"

#include <tbb/task_arena.h>

#include <utility>
#include <vector>

#include "backend/backend.hpp"
#include "backend/free_memory.hpp"
#include "backend/host_executor.hpp"
#include "backend/logger.hpp"
#include "backend/threads.hpp"
#include "mesh/frame.hpp"
#include "mesh/polygon/triangulate.hpp"
#include "mesh/validate.hpp"
#include "rayface/error.hpp"
#include "scene/prepared.hpp"
#include "scene/tracer.hpp"

namespace rayface {
namespace {

/// Hands a valid mesh to `prepare`, cut into triangles.
template <class Prepare>
void triangulate_for(const Mesh& mesh, bool flip, const Prepare& prepare) {
  const bool all_triangles = mesh.corners.size() == 3 * mesh.face_count();
  const auto cut = all_triangles ? std::vector<std::uint32_t>() : triangulate(mesh, flip);
  prepare(TriangulatedMesh{mesh, all_triangles ? mesh.corners : cut, fit_frame(mesh), flip});
}

/// On any back end the host holds the triangles, the areas, and later a count's columns.
void require_memory_on_host(const Mesh& mesh) {
  constexpr std::uint64_t kBytesPerFace = 72;
  require_host_memory(mesh.face_count() * kBytesPerFace, scene_of(mesh.face_count()),
                      kTooLargeForHost);
}

/// Where the rays are not known, a tree is built for this many. Only the first on a card is not,
/// since the best takes next to no time beside starting CUDA.
SceneOptions with_modest_guess(SceneOptions options) {
  constexpr std::uint64_t kModestRays = 128;
  if (options.expected_rays == SceneOptions().expected_rays) options.expected_rays = kModestRays;
  return options;
}

std::unique_ptr<Tracer> make_tracer(const TriangulatedMesh& input, const SceneOptions& options) {
  if (prefers_gpu(input.mesh.face_count(), options)) {
    try {
      return make_cuda_tracer(input, options);
    } catch (const DeviceError& error) {
      if (options.backend == Backend::cuda) throw;
      const bool expected = dynamic_cast<const NoCardError*>(&error) != nullptr;
      logger()->log(expected ? spdlog::level::debug : spdlog::level::warn, "taking the CPU: {}",
                    error.what());
    }
  }
  return make_cpu_tracer(input, with_modest_guess(options));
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

const OpenParts& Tracer::open_parts(bool two_sided) const {
  const std::lock_guard lock(finding_);
  std::optional<OpenParts>& parts = open_parts_[two_sided ? 1 : 0];
  // Isolated, or a thread that waits for its loop could take up a query that waits for this.
  if (!parts) tbb::this_task_arena::isolate([&] { parts = make_open_parts(two_sided); });
  return *parts;
}

Scene::Scene(Mesh mesh, const SceneOptions& options) : mesh_(std::move(mesh)), options_(options) {
  with_threads(options_.threads, [&] {
    validate(mesh_);
    require_memory_on_host(mesh_);
    triangulate_for(mesh_, options_.flip,
                    [&](const auto& input) { tracer_ = make_tracer(input, options_); });
  });
}

void Scene::move_vertices(const Vectors& vertices) {
  if (vertices.count != mesh_.vertices.size()) {
    throw InputError(fmt::format("the mesh has {} vertices, but {} were given",
                                 mesh_.vertices.size(), vertices.count));
  }
  with_threads(options_.threads, [&] {
    HostExecutor host;
    const Buffer<Point> others = host.allocate<Point>(vertices.count);
    host.for_each("copy", others.size(), [&](std::size_t i) { others.data()[i] = vertices[i]; });
    validate_vertices({others.data(), others.size()});
    // Swapping the elements keeps references into the mesh valid.
    const auto swap = [&] {
      host.for_each("swap", others.size(),
                    [&](std::size_t i) { others.data()[i].swap(mesh_.vertices[i]); });
    };
    swap();
    try {
      triangulate_for(mesh_, options_.flip, [&](const auto& input) {
        tracer_->replace(input, with_modest_guess(options_));
      });
    } catch (...) {
      swap();
      throw;
    }
  });
}

Scene::Scene(Scene&&) noexcept = default;
Scene& Scene::operator=(Scene&&) noexcept = default;
Scene::~Scene() = default;

std::span<const double> Scene::areas() const { return tracer_->prepared().areas; }
std::span<const double> Scene::open_areas(bool two_sided) const {
  return with_threads(options_.threads,
                      [&] { return std::span(tracer_->open_parts(two_sided).areas); });
}

Backend Scene::backend() const { return tracer_->backend(); }
std::string Scene::device_name() const { return tracer_->device_name(); }
std::uint64_t Scene::memory_bytes() const { return tracer_->prepared().bytes(); }

}  // namespace rayface
