#include "commands/check_report.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "commands/hints.hpp"
#include "console/wording.hpp"

namespace rayface::cli {
namespace {

constexpr std::size_t kMostSurfaces = 4;
constexpr std::size_t kMostFaces = 6;

/// The faces of one surface in a finding, as places in its lists.
struct Listed {
  std::uint32_t surface;
  std::vector<std::size_t> places;
};

/// The surface with the largest face comes first.
std::vector<Listed> by_surface(const Finding& finding, const Text& surfaces) {
  std::vector<Listed> lists;
  std::vector<std::size_t> list_of(surfaces.names.size(), finding.faces.size());
  for (std::size_t place = 0; place < finding.faces.size(); ++place) {
    const std::uint32_t surface = surfaces.of_row[finding.faces[place]];
    if (list_of[surface] == finding.faces.size()) {
      list_of[surface] = lists.size();
      lists.push_back({surface, {}});
    }
    lists[list_of[surface]].places.push_back(place);
  }
  return lists;
}

std::string surface_line(const Finding& finding, const Listed& listed, const std::string& name) {
  const std::size_t most = finding.others.empty() ? kMostFaces : kMostFaces / 2;
  std::vector<std::size_t> shown(listed.places.begin(),
                                 listed.places.begin() + std::min(listed.places.size(), most));
  std::ranges::sort(shown, {}, [&](std::size_t place) { return finding.faces[place]; });
  std::vector<std::string> faces;
  for (const std::size_t place : shown) {
    faces.push_back(fmt::to_string(finding.faces[place]));
    if (!finding.others.empty()) faces.back() += fmt::format(" (on {})", finding.others[place]);
  }
  const std::size_t unshown = listed.places.size() - shown.size();
  return fmt::format("    {}face {}{}\n",
                     name.empty() ? "" : fmt::format("'{}': ", printable(name)),
                     fmt::join(faces, ", "),
                     unshown > 0 ? fmt::format(" and {} more", fmt::group_digits(unshown)) : "");
}

std::string finding_text(const Finding& finding, const Text& surfaces) {
  const bool leaks = finding.flaw == Flaw::hole || finding.flaw == Flaw::opening;
  std::string text = fmt::format("{} {}: {}", finding.is_fault ? "Fault" : "Note",
                                 flaw_name(finding.flaw), counted(finding.faces.size(), "face"));
  if (finding.share > 0) {
    text += fmt::format(", {} of the {}", percentage(finding.share), leaks ? "rays" : "area");
  }
  text += fmt::format("\n  {}\n", finding.problem);
  const std::vector<Listed> lists = by_surface(finding, surfaces);
  for (const Listed& listed : std::span(lists).first(std::min(lists.size(), kMostSurfaces))) {
    text += surface_line(finding, listed, surfaces.names[listed.surface]);
  }
  if (lists.size() > kMostSurfaces) {
    text +=
        fmt::format("    and faces of {}\n", counted(lists.size() - kMostSurfaces, "more surface"));
  }
  return text + fmt::format("  {}\n\n", finding.advice);
}

}  // namespace

std::string report_text(const Mesh& mesh, const CheckReport& report, std::optional<GroupBy> by) {
  const Text surfaces =
      by && *by != GroupBy::face ? surface_of_face(mesh, *by) : telling_names(mesh);
  std::string text;
  for (const Finding& finding : report.findings) text += finding_text(finding, surfaces);
  const std::size_t faults = std::ranges::count(report.findings, true, &Finding::is_fault);
  return text + fmt::format("{} in {}.\n",
                            faults == 0 ? "No faults" : counted(faults, "kind") + " of fault",
                            counted(mesh.face_count(), "face"));
}

}  // namespace rayface::cli
