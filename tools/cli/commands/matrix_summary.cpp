#include "commands/matrix_summary.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <numeric>

#include "console/wording.hpp"

namespace rayface::cli {
namespace {

constexpr std::size_t kMostNamed = 5;

/// The places of the values above 0. The first few are those of the largest, in order.
template <class T>
std::vector<std::uint32_t> worst_first(const std::vector<T>& values) {
  std::vector<std::uint32_t> places;
  for (std::uint32_t i = 0; i < values.size(); ++i) {
    if (values[i] > 0) places.push_back(i);
  }
  std::ranges::partial_sort(places, places.begin() + std::min(places.size(), kMostNamed),
                            [&](std::uint32_t a, std::uint32_t b) {
                              return values[a] != values[b] ? values[a] > values[b] : a < b;
                            });
  return places;
}

template <class Describe>
std::string first_few(std::span<const std::uint32_t> items, Describe describe) {
  std::string list;
  for (const std::uint32_t item : items.first(std::min(items.size(), kMostNamed))) {
    list += (list.empty() ? "" : ", ") + describe(item);
  }
  return items.size() > kMostNamed ? list + ", ..." : list;
}

std::string describe_surface(const ViewFactors& matrix, std::uint32_t surface) {
  const char* const side = matrix.two_sided && surface % 2 != 0 ? "the back of " : "";
  return matrix.names.empty() ? fmt::format("{}face {}", side, matrix.name(surface))
                              : fmt::format("{}'{}'", side, matrix.name(surface));
}

void warn_of_backs(const Mesh& mesh, const ViewFactors& matrix) {
  std::vector<std::uint64_t> received = matrix.report.received_back;
  received.resize(mesh.face_count() - mesh.blocker_count);
  const std::vector<std::uint32_t> faces = worst_first(received);
  if (faces.empty()) return;

  const Text objects = surface_of_face(mesh, GroupBy::object);
  const auto describe = [&](std::uint32_t face) { return describe_face(face, objects[face]); };
  const auto describe_loss = [&](std::uint32_t surface) {
    return fmt::format("{} ({:.3g})", describe_surface(matrix, surface),
                       matrix.back.factors[surface]);
  };
  spdlog::warn("{} of the rays ended on the back of {}, reversed or covering another: {}",
               percentage(std::reduce(received.begin(), received.end()), matrix.report.rays),
               counted(faces.size(), "face"), first_few(faces, describe));
  spdlog::warn("<back> is largest for {}",
               first_few(worst_first(matrix.back.factors), describe_loss));
}

void report_correction(const ViewFactors& matrix) {
  const ViewFactorReport& report = matrix.report;
  spdlog::info(
      "Before the correction, the residual was {:.2g} in reciprocity and {:.2g} in closure",
      report.reciprocity_residual, report.closure_residual);
  if (report.unplaced > 0) {
    spdlog::info("Scaling left up to {:.2g} of a row to <escaped>, <back> or the diagonal",
                 report.unplaced);
  }
  if (report.inconsistent.empty()) return;
  spdlog::warn(
      "the rays of {} break reciprocity by more than noise, so the correction is not to be trusted "
      "there (compare --raw): {}",
      counted(report.inconsistent.size(), "surface"),
      first_few(report.inconsistent,
                [&](std::uint32_t surface) { return describe_surface(matrix, surface); }));
}

}  // namespace

void summarise(const Mesh& mesh, const ViewFactors& matrix, std::uint64_t entries,
               const ViewFactorOptions& options) {
  spdlog::info("{} between {}, with standard errors up to {:.2g}", counted(entries, "view factor"),
               counted(matrix.size(), "surface"), matrix.report.largest_error);
  if (!options.raw) report_correction(matrix);
  if (matrix.report.capped) {
    spdlog::warn("--max-rays {} ended the run before the tolerance of {:g} was met",
                 options.max_rays, options.tolerance);
  }
  warn_of_backs(mesh, matrix);
}

}  // namespace rayface::cli
