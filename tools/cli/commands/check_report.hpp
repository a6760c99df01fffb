#pragma once

#include <optional>
#include <string>

#include "rayface/check.hpp"

namespace rayface::cli {

/// A few lines for each finding. Faces are listed under the names that `by` gives, or without it
/// under the first of object, group and material that tells them apart.
[[nodiscard]] std::string report_text(const Mesh& mesh, const CheckReport& report,
                                      std::optional<GroupBy> by);

}  // namespace rayface::cli
