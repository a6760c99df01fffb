#pragma once

#include <cstdint>
#include <functional>

#include "rayface/check.hpp"

namespace rayface::checking {

inline constexpr std::size_t kFlawCount = static_cast<std::size_t>(Flaw::inset) + 1;

/// A finding of the faces for which `has_flaw`, with its share of the area and its words.
[[nodiscard]] Finding collect(const Scene& scene, Flaw flaw,
                              const std::function<bool(std::uint32_t face)>& has_flaw);

/// Throws InputError if the report names a face that the scene lacks.
void require_report_of(const Scene& scene, const CheckReport& report);

}  // namespace rayface::checking
