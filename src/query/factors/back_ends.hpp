// The `view_factors` query as it is compiled for each back end.
#pragma once

#include "backend/backend.hpp"
#include "query/factors/estimate.hpp"
#include "query/factors/footprint.hpp"
#include "query/factors/layout.hpp"
#include "rayface/view_factors.hpp"

namespace rayface {

/// The keys in a row block: few enough for the cache on the CPU, and enough to fill a GPU.
inline constexpr std::size_t kCpuBlockCapacity = std::size_t{1} << 21;
inline constexpr std::size_t kCudaBlockCapacity = std::size_t{1} << 26;

/// Throws InputError for an option that is out of range.
void validate(const Scene& scene, const ViewFactorOptions& options);

namespace factors {

/// `rays` has those of each row. Under a tolerance, they are the least that it shoots.
/// `block_capacity` trades memory against overhead, and does not change the result.
template <class B>
[[nodiscard]] Estimate estimate_by_hits(B& backend, const PreparedScene& scene,
                                        const Layout& layout, const ViewFactorOptions& options,
                                        std::vector<std::uint64_t> rays, std::size_t block_capacity,
                                        ViewFactorReport& report);

/// Estimates, assembles and fetches a matrix that is known to fit the back end's memory.
[[nodiscard]] ViewFactors make_matrix(AnyBackend backend, const PreparedScene& scene,
                                      const Layout& layout, const ViewFactorOptions& options,
                                      std::size_t block_capacity);

}  // namespace factors

/// The matrix of a layout's emitters, without its `geometry`.
[[nodiscard]] ViewFactors view_factors_on(CpuBackend& backend, const PreparedScene& scene,
                                          const factors::Layout& layout,
                                          const ViewFactorOptions& options,
                                          std::size_t block_capacity = kCpuBlockCapacity);

[[nodiscard]] ViewFactors view_factors_on(CudaBackend& backend, const PreparedScene& scene,
                                          const factors::Layout& layout,
                                          const ViewFactorOptions& options);

/// The same in the host's memory, for a scene on any back end. The options must have workers.
[[nodiscard]] ViewFactors view_factors_on_host(const PreparedScene& scene,
                                               const factors::Layout& layout,
                                               const ViewFactorOptions& options,
                                               const factors::Footprint& footprint);

/// A part without its `job`. The round has each row's rays.
template <class B>
[[nodiscard]] FactorPart factor_part_on(B& backend, const PreparedScene& scene,
                                        const factors::Layout& layout,
                                        const ViewFactorOptions& options, const FaceRange& faces,
                                        const FactorRound& round);

/// What a solver asks to have traced.
struct MatrixRequest {
  factors::Layout layout;
  ViewFactorOptions options;
  /// For each row. They take the place of `options.rays` unless that is 0, and are then the least.
  std::vector<std::uint64_t> rays{};
};

/// A reciprocal and closed matrix that stays in the back end's memory.
template <class B>
[[nodiscard]] factors::FactorRows factor_rows_on(B& backend, const PreparedScene& scene,
                                                 const MatrixRequest& request,
                                                 ViewFactorReport& report);

/// As Layout has them: the faces of a prepared scene in the order of their positions.
template <class B>
[[nodiscard]] std::vector<std::uint32_t> face_order(B& backend, const PreparedScene& scene);

}  // namespace rayface
