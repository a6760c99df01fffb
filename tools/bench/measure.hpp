// Times rayface through its public API, as a user's program would call it.
#pragma once

#include <filesystem>

#include "bench/figures.hpp"
#include "rayface/count.hpp"

namespace rayface::bench {

struct Measurement {
  BackendFigures figures;
  Counts counts;
  /// Whether every run gave those counts.
  bool repeatable = true;
};

/// Reads, prepares and counts a scene `repeats` times, with `options.expected_rays` from each face.
[[nodiscard]] Measurement measure(const std::filesystem::path& path, const SceneOptions& options,
                                  int repeats);

[[nodiscard]] bool same_counts(const Counts& a, const Counts& b);

[[nodiscard]] std::uint64_t total(const std::vector<std::uint64_t>& column);

}  // namespace rayface::bench
