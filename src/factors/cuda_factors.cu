#include "cuda/cuda_shooter.cuh"
#include "factors/back_ends.hpp"
#include "factors/estimate.hpp"
#include "factors/host_pages.hpp"

namespace rayface {
namespace {

/// Copies an array of the result from the card.
struct ToHost {
  CudaExecutor& executor;

  template <class T>
  Values<T> operator()(Buffer<T> on_card) const {
    Buffer<T> on_host = factors::allocate_paged_in<T>(on_card.size());
    executor.copy(on_card.data(), on_card.size(), on_host.data());
    return factors::adopt(std::move(on_host));
  }
};

}  // namespace

ViewFactors view_factors_on(CudaShooter& shooter, const Mesh& mesh, const PreparedScene& scene,
                            const ViewFactorOptions& options) {
  return factors::estimate_view_factors(shooter, mesh, scene, options, kCudaBatchCapacity,
                                        ToHost{shooter});
}

}  // namespace rayface
