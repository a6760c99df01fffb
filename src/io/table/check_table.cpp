#include <utility>

#include "check/report.hpp"
#include "rayface/check.hpp"

namespace rayface {
namespace {

/// The gravest flaw of each face, and the face that it lies on.
std::vector<Column> face_columns(const CheckReport& report, std::size_t faces) {
  std::vector<std::string> names{""};
  std::vector<std::uint32_t> gravest(faces);
  std::vector<std::int64_t> other(faces, -1);
  for (const Finding& finding : report.findings) {
    names.emplace_back(flaw_name(finding.flaw));
    for (std::size_t i = 0; i < finding.faces.size(); ++i) {
      const std::uint32_t face = finding.faces[i];
      if (gravest[face] == 0) gravest[face] = names.size() - 1;
      if (i < finding.others.size()) other[face] = finding.others[i];
    }
  }
  return {{"flaw", Text{Values(std::move(names)), Values(std::move(gravest))}},
          {"other", Values(std::move(other))}};
}

}  // namespace

Table check_table(const Scene& scene, const CheckReport& report, GroupBy by) {
  const std::size_t faces = scene.mesh().face_count();
  checking::require_report_of(scene, report);
  const Surfaces surfaces(scene.mesh(), scene.areas(), by, false);
  std::vector<Column> columns;
  const Values<std::uint64_t> zeros = surfaces.sum(std::vector<std::uint64_t>(faces));
  const bool has_row_for_each_face =
      zeros.size() == faces && surface_of_face(scene.mesh(), by).size() == 0;
  if (has_row_for_each_face) columns = face_columns(report, faces);

  const std::size_t first_count = columns.size();
  for (std::size_t flaw = 0; flaw < checking::kFlawCount; ++flaw) {
    columns.push_back({flaw_name(static_cast<Flaw>(flaw)), zeros});
  }
  for (const Finding& finding : report.findings) {
    std::vector<std::uint64_t> has_flaw(faces);
    for (const std::uint32_t face : finding.faces) has_flaw[face] = 1;
    columns[first_count + static_cast<std::size_t>(finding.flaw)].cells =
        surfaces.sum(std::move(has_flaw));
  }
  return surfaces.table(std::move(columns));
}

}  // namespace rayface
