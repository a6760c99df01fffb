#include "cuda/cuda_shooter.cuh"
#include "scene/prepare.hpp"
#include "scene/tracer.hpp"

namespace rayface {
namespace {

class CudaTracer final : public Tracer {
 public:
  CudaTracer(const TriangulatedMesh& input, const SceneOptions& options)
      : device_(usable_device(options.device)),
        pool_(device_),
        executor_(device_, pool_),
        scene_(prepare(executor_, input, options)) {
    // The builder's scratch goes back, but for about what a count needs.
    constexpr std::size_t kQueryBytes = 100'000'000;
    executor_.synchronize();
    pool_.trim(scene_.bytes() + kQueryBytes);
  }

  [[nodiscard]] Backend backend() const override { return Backend::cuda; }
  [[nodiscard]] std::string device_name() const override { return device_.name; }
  [[nodiscard]] const PreparedScene& prepared() const override { return scene_; }

  /// The pool keeps the builder's scratch and the old scene's memory, for the next time.
  void replace(const TriangulatedMesh& input, const SceneOptions& options) override {
    select_device(device_);
    PreparedScene next = prepare(executor_, input, options);
    executor_.synchronize();
    scene_ = std::move(next);
  }

  void lend_shooter(const std::function<void(AnyShooter)>& use) const override {
    CudaShooter shooter(device_, pool_);
    use(&shooter);
  }

 private:
  Device device_;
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
