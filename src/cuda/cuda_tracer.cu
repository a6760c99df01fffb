#include <optional>

#include "cuda/card_scope.hpp"
#include "cuda/cuda_shooter.cuh"
#include "rayface/error.hpp"
#include "scene/prepare.hpp"
#include "scene/tracer.hpp"

namespace rayface {
namespace {

class CudaTracer final : public Tracer {
 public:
  CudaTracer(const TriangulatedMesh& input, const SceneOptions& options)
      : device_(usable_device(options.device)),
        context_(context_of(device_)),
        members_scope_(std::in_place, context_),
        pool_(device_),
        executor_(device_, pool_),
        scene_(prepare(executor_, input, options)) {
    // The builder's scratch goes back, but for about what a count needs.
    constexpr std::size_t kQueryBytes = 100'000'000;
    executor_.synchronize();
    pool_.trim(scene_.bytes() + kQueryBytes);
    members_scope_.reset();
  }

  ~CudaTracer() override { members_scope_.emplace(context_); }

  [[nodiscard]] Backend backend() const override { return Backend::cuda; }
  [[nodiscard]] std::string device_name() const override { return device_.name; }
  [[nodiscard]] const PreparedScene& prepared() const override { return scene_; }

  /// The pool keeps the builder's scratch and the old scene's memory, for the next time.
  void replace(const TriangulatedMesh& input, const SceneOptions& options) override {
    const CardScope scope(context_);
    freeing_on_shortage(executor_, [&] {
      PreparedScene next = prepare(executor_, input, options);
      executor_.synchronize();
      scene_ = std::move(next);
    });
  }

  void lend_shooter(const std::function<void(AnyShooter)>& use) const override {
    const CardScope scope(context_);
    CudaShooter shooter(device_, pool_);
    freeing_on_shortage(shooter, [&] { use(&shooter); });
  }

 private:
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
  CudaExecutor executor_;
  PreparedScene scene_;
};

}  // namespace

std::unique_ptr<Tracer> make_cuda_tracer(const TriangulatedMesh& input,
                                         const SceneOptions& options) {
  return std::make_unique<CudaTracer>(input, options);
}

}  // namespace rayface
