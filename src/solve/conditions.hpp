#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rayface/thermal.hpp"

namespace rayface::solve {

inline constexpr std::uint32_t kNoCondition = ~0U;

/// What is wrong with a condition on its own, if anything.
[[nodiscard]] std::optional<std::string> find_fault(const Condition& condition);

/// For each face, the index of its condition. Only blockers and faces without open area may have
/// kNoCondition. `by` decides where the names fit several kinds. Throws InputError for a faulty
/// condition, and for surfaces that are unknown, repeated or missing.
[[nodiscard]] std::vector<std::uint32_t> assign_conditions(const Scene& scene,
                                                           std::span<const Condition> conditions,
                                                           std::optional<GroupBy> by,
                                                           bool two_sided);

}  // namespace rayface::solve
