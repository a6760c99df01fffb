// Turns a batch's counters into rows, which are appended to the columns of a result.
#pragma once

#include "kernels/tally/sun_tally.hpp"
#include "query/sun/job.hpp"

namespace rayface {

void append_sun_rows(const SunJob& job, std::span<const SunSums> rows, Sunlight& light);
void append_sky_rows(const SunJob& job, std::span<const std::uint64_t> counts, std::size_t bins,
                     Sunlight& light);

}  // namespace rayface
