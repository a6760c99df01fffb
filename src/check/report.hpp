// The words of a report, and what it says to do with each face.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "rayface/check.hpp"

namespace rayface::checking {

inline constexpr std::size_t kFlawCount = static_cast<std::size_t>(Flaw::inset) + 1;

/// A finding of the faces for which `has_flaw`, with its share of the area and its words.
[[nodiscard]] Finding collect(const Scene& scene, Flaw flaw,
                              const std::function<bool(std::uint32_t face)>& has_flaw);

/// Throws InputError if the report names a face that the scene lacks.
void require_report_of(const Scene& scene, const CheckReport& report);

enum class Remedy : std::uint8_t { keep, turn, drop };

/// For each face of the scene's mesh. They include the scene's `flip`.
[[nodiscard]] std::vector<Remedy> remedies_for(const Scene& scene, const CheckReport& report);

/// The first corner stays first, so that a quad keeps its diagonal.
template <class Corner>
void turn_round(std::span<Corner> corners) {
  if (!corners.empty()) std::ranges::reverse(corners.subspan(1));
}

}  // namespace rayface::checking
