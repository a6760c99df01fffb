// The `view_factors` query as it is compiled for each back end.
#pragma once

#include "query/shooters.hpp"
#include "rayface/view_factors.hpp"

namespace rayface {

/// The keys in a batch: few enough for the cache on the CPU, and enough to fill a GPU.
inline constexpr std::size_t kCpuBatchCapacity = std::size_t{1} << 21;
inline constexpr std::size_t kCudaBatchCapacity = std::size_t{1} << 26;

[[nodiscard]] ViewFactors view_factors_on(CpuShooter& shooter, const Mesh& mesh,
                                          const PreparedScene& scene,
                                          const ViewFactorOptions& options,
                                          std::size_t batch_capacity = kCpuBatchCapacity);

[[nodiscard]] ViewFactors view_factors_on(CudaShooter& shooter, const Mesh& mesh,
                                          const PreparedScene& scene,
                                          const ViewFactorOptions& options);

}  // namespace rayface
