#include "cuda/cuda_shooter.cuh"
#include "factors/back_ends.hpp"
#include "query/count_hits.hpp"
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

  [[nodiscard]] Counts count(const CountOptions& options) const override {
    CudaShooter shooter(device_, pool_);
    return count_hits(shooter, scene_, options);
  }

  [[nodiscard]] ViewFactors view_factors(const Mesh& mesh,
                                         const ViewFactorOptions& options) const override {
    CudaShooter shooter(device_, pool_);
    return view_factors_on(shooter, mesh, scene_, options);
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
