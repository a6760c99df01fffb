#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace rayface::solve {

/// The rays of each row, if an ordinary one shoots `usual`. A row's noise spreads to all that it
/// lights, so large and bright rows shoot more: together at most about eight times all the rest.
/// `radiosity` has the channels of each row, as Equations does.
[[nodiscard]] std::vector<std::uint64_t> plan_rays(std::span<const double> areas,
                                                   std::span<const double> radiosity,
                                                   std::uint64_t usual);

}  // namespace rayface::solve
