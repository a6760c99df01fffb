// A raw matrix, a batch of rows at a time. Without pooling, no row depends on another.
#pragma once

#include <functional>

#include "query/factors/layout.hpp"

namespace rayface::factors {

/// Each batch has some work for every surface, so a batch of a large scene is larger.
[[nodiscard]] std::uint64_t usual_batch_entries(const Layout& layout);

using MakeRows = std::function<ViewFactors(const Layout&, const ViewFactorOptions&)>;

/// As `stream_view_factors`. `make_rows` is handed a layout with the emitters of one batch, whose
/// least rays can make about `batch_entries` entries.
ViewFactors stream_rows(Layout layout, const ViewFactorOptions& options,
                        std::uint64_t batch_entries, const MakeRows& make_rows,
                        const std::function<void(ViewFactors)>& take);

}  // namespace rayface::factors
