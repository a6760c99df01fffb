#pragma once

#include "rayface/view_factors.hpp"

namespace rayface::cli {

/// Logs how accurate a matrix is, and warns of all that its user should look into.
void summarise(const Mesh& mesh, const ViewFactors& matrix, std::uint64_t entries,
               const ViewFactorOptions& options);

}  // namespace rayface::cli
