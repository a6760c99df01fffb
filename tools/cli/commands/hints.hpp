#pragma once

#include <span>
#include <string>
#include <vector>

#include "rayface/count.hpp"
#include "rayface/scene.hpp"
#include "rayface/table.hpp"
#include "rayface/view_factors.hpp"

namespace rayface::cli {

/// A name for each face: the first of object, group and material that tells any faces apart.
[[nodiscard]] Text telling_names(const Mesh& mesh);

/// For each row of a matrix, the area of its open part, and the shares of that part's rays that
/// ended on backs and that escaped. All are 0 for a row without rays.
struct OpenViews {
  OpenViews(const Scene& scene, const ViewFactors& matrix, GroupBy by);

  std::vector<double> areas, backs, escaped;
};

/// One line that points to `rayface check`, if a command's own rays suggest a fault in the mesh.
struct Hint {
  /// Empty if they do not.
  std::string symptom;

  void log() const;
};

/// Takes the shares of the rays from each face's or patch's open part that ended on backs and that
/// escaped. A two-sided result, which has twice the rows, shows no faults.
[[nodiscard]] Hint hint_from(const Scene& scene, std::span<const double> backs,
                             std::span<const double> escaped);
[[nodiscard]] Hint hint_from(const Scene& scene, const Counts& counts);
[[nodiscard]] Hint hint_from(const Scene& scene, const ViewFactors& matrix, const OpenViews& open);

/// Takes each face's view of the sky.
[[nodiscard]] Hint hint_from_sky(std::span<const double> sky_view);

}  // namespace rayface::cli
