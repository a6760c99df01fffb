#include <algorithm>
#include <optional>
#include <utility>

#include "backend/cuda/card_scope.hpp"
#include "backend/cuda/cuda_backend.cuh"
#include "backend/cuda/team.cuh"
#include "rayface/error.hpp"
#include "scene/contact/open_parts.hpp"
#include "scene/prepare.hpp"
#include "scene/tracer.hpp"

namespace rayface {
namespace {

/// About what a count needs.
constexpr std::size_t kQueryBytes = 100'000'000;

class CudaTracer final : public Tracer {
 public:
  CudaTracer(const TriangulatedMesh& input, const SceneOptions& options)
      : device_(usable_device(options.device)),
        context_(context_of(device_)),
        members_scope_(std::in_place, context_),
        pool_(device_),
        executor_(device_, pool_),
        scene_(prepare(executor_, input, options)) {
    // The builder's scratch goes back.
    executor_.synchronize();
    pool_.trim(scene_.bytes() + kQueryBytes);
    members_scope_.reset();
  }

  ~CudaTracer() override {
    members_scope_.emplace(context_);
    forget_open_parts();
  }

  [[nodiscard]] Backend backend() const override { return Backend::cuda; }
  [[nodiscard]] std::string device_name() const override { return device_.name; }
  [[nodiscard]] const PreparedScene& prepared() const override { return scene_; }

  /// The pool keeps the builder's scratch and the old scene's memory, for the next time.
  void replace(const TriangulatedMesh& input, const SceneOptions& options) override {
    const CardScope scope(context_);
    freeing_on_shortage(executor_, [&] {
      if (!std::exchange(has_moved_, true)) widen_pool();
      PreparedScene next = prepare(executor_, input, options);
      executor_.synchronize();
      scene_ = std::move(next);
      forget_open_parts();
    });
  }

  void lend_backend(const std::function<void(AnyBackend)>& use) const override {
    const CardScope scope(context_);
    CudaBackend backend(device_, pool_);
    freeing_on_shortage(backend, [&] { use(&backend); });
  }

  [[nodiscard]] std::vector<FaceContact> contacts() const override {
    const CardScope scope(context_);
    CudaExecutor executor(device_, pool_);
    return find_contacts(executor, scene_);
  }

 private:
  [[nodiscard]] OpenParts make_open_parts(bool two_sided) const override {
    const CardScope scope(context_);
    OpenParts parts;
    freeing_on_shortage(executor_, [&] { parts = find_open_parts(executor_, scene_, two_sided); });
    return parts;
  }

  /// Buffers differ in size from move to move, and a pool that only just held them would keep
  /// growing.
  void widen_pool() {
    const std::uint64_t bytes =
        std::min(4 * scene_.bytes() + kQueryBytes, executor_.memory_left() / 2);
    static_cast<void>(executor_.allocate<std::byte>(bytes));
  }

  /// A job that has filled the card and failed must not leave it full.
  void freeing_on_shortage(Launcher& launcher, const std::function<void()>& job) const {
    try {
      job();
    } catch (const DeviceMemoryError&) {
      launcher.synchronize();
      pool_.trim(0);
      throw;
    }
  }

  Device device_;
  CUcontext context_;
  /// Keeps the card current while the members below are made and destroyed.
  std::optional<CardScope> members_scope_;
  MemoryPool pool_;
  /// Holds the stream in which the scene's buffers are freed.
  mutable CudaExecutor executor_;
  PreparedScene scene_;
  bool has_moved_ = false;
};

}  // namespace

std::unique_ptr<Tracer> make_cuda_tracer(const TriangulatedMesh& input,
                                         const SceneOptions& options) {
  return std::make_unique<CudaTracer>(input, options);
}

}  // namespace rayface
