#include "query/factors/stream.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "query/face_range.hpp"
#include "query/factors/hits/budget.hpp"

namespace rayface::factors {
namespace {

std::uint32_t end_of_batch(const Layout& layout, std::span<const std::uint64_t> rays,
                           std::uint32_t first, std::uint64_t batch_entries) {
  std::uint32_t end = first;
  for (std::uint64_t entries = 0; end < layout.size() && entries < batch_entries; ++end) {
    entries += most_entries(layout, rays.subspan(end, 1));
  }
  return end;
}

ViewFactors without_entries(ViewFactors matrix) {
  std::ranges::fill(matrix.row_starts, 0);
  matrix.columns = {};
  matrix.factors = {};
  matrix.errors = {};
  return matrix;
}

template <class T>
void add_to(std::vector<T>& sums, const std::vector<T>& terms) {
  std::ranges::transform(sums, terms, sums.begin(), std::plus());
}

/// Each row is 0 in one of the two.
void add_batch(ViewFactors& whole, const ViewFactors& batch) {
  add_to(whole.rays, batch.rays);
  for (const auto sink : {&ViewFactors::escaped, &ViewFactors::back}) {
    add_to((whole.*sink).factors, (batch.*sink).factors);
    add_to((whole.*sink).errors, (batch.*sink).errors);
  }
  ViewFactorReport& report = whole.report;
  report.capped = report.capped || batch.report.capped;
  report.largest_error = std::max(report.largest_error, batch.report.largest_error);
  add_to(report.received_back, batch.report.received_back);
  report.rays += batch.report.rays;
  add_launches(report.launch_stats, batch.report.launch_stats);
  report.trace_seconds += batch.report.trace_seconds;
  report.balance_seconds += batch.report.balance_seconds;
  report.fetch_seconds += batch.report.fetch_seconds;
}

}  // namespace

std::uint64_t usual_batch_entries(const Layout& layout) {
  return std::clamp<std::uint64_t>(std::uint64_t{16} * layout.size(), 1U << 24, 1U << 28);
}

ViewFactors stream_rows(Layout layout, const ViewFactorOptions& options,
                        std::uint64_t batch_entries, const MakeRows& make_rows,
                        const std::function<void(ViewFactors)>& take) {
  const std::vector<std::uint64_t> rays =
      least_rays(layout, options, fixed_rays(layout, options.rays));
  const std::vector<std::uint32_t> emitters = layout.emitters;
  const std::vector<double> open_shares = layout.open_shares;
  ViewFactors whole;
  std::uint64_t rays_after = std::reduce(rays.begin(), rays.end());
  ViewFactorOptions told = options;
  told.progress = [&](std::uint64_t done, std::uint64_t total) {
    const std::uint64_t before = whole.report.rays;
    if (options.progress) options.progress(before + done, before + total + rays_after);
  };

  for (std::uint32_t first = 0, end = 0; first < layout.size(); first = end) {
    end = end_of_batch(layout, rays, first, batch_entries);
    rays_after -= std::reduce(rays.begin() + first, rays.begin() + end);
    layout.emitters.clear();
    std::ranges::copy_if(emitters, std::back_inserter(layout.emitters),
                         [&](std::uint32_t row) { return row >= first && row < end; });
    for (std::uint32_t row = 0; row < open_shares.size(); ++row) {
      layout.open_shares[row] = row >= first && row < end ? open_shares[row] : 1;
    }
    ViewFactors batch = make_rows(layout, told);
    if (first == 0) {
      whole = without_entries(batch);
    } else {
      add_batch(whole, batch);
    }
    take(std::move(batch));
  }
  return whole;
}

}  // namespace rayface::factors
