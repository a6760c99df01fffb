// Two parallel passes: the first checks and counts, so that the second can write each vertex and
// face straight to its place in the mesh. Nothing is copied or merged afterwards.

#include "io/read/obj.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "backend/free_memory.hpp"
#include "backend/logger.hpp"
#include "backend/reserve.hpp"
#include "io/read/extent.hpp"
#include "io/read/fault.hpp"
#include "io/read/labeller.hpp"
#include "io/read/obj_geometry.hpp"
#include "io/read/obj_survey.hpp"
#include "io/read/records.hpp"

namespace rayface::read {
namespace {

/// The first pass over all parts.
struct Survey {
  std::vector<ObjSurvey> parts;
  /// Where each part starts in the mesh, followed by the extent of the whole.
  std::vector<Extent> starts{Extent{}};
};

struct LabelKind {
  std::vector<LabelRun> ObjSurvey::*runs;
  Labels Mesh::*labels;
};

constexpr std::array<LabelKind, 3> kLabelKinds{{{&ObjSurvey::objects, &Mesh::objects},
                                                {&ObjSurvey::groups, &Mesh::groups},
                                                {&ObjSurvey::materials, &Mesh::materials}}};

Survey survey_parts(const std::vector<std::string_view>& parts) {
  Survey survey{.parts = std::vector<ObjSurvey>(parts.size())};
  for_each_part(parts.size(), [&](std::size_t i) { survey.parts[i] = survey_obj(parts[i]); });
  for (const ObjSurvey& part : survey.parts) {
    const Extent start = survey.starts.back();
    survey.starts.push_back({start.vertices + part.extent.vertices, start.faces + part.extent.faces,
                             start.corners + part.extent.corners});
  }
  return survey;
}

void require_memory_for(const Extent& extent, std::string_view name) {
  require_host_memory(
      extent.vertices * sizeof(Point) + (extent.corners + extent.faces) * sizeof(std::uint32_t),
      fmt::format("reading {}", name), "run it with several times that, or simplify the mesh");
}

Mesh mesh_of_size(const Extent& extent) {
  Mesh mesh;
  mesh.vertices = vector_paged_in<Point>(extent.vertices);
  mesh.corners = vector_paged_in<std::uint32_t>(extent.corners);
  mesh.face_starts = vector_paged_in<std::uint32_t>(extent.faces + 1);
  return mesh;
}

void add_labels(const Survey& survey, const LabelKind& kind, Mesh& mesh) {
  Labeller labeller(mesh.face_count());
  for (std::size_t i = 0; i < survey.parts.size(); ++i) {
    for (const LabelRun& run : survey.parts[i].*kind.runs) {
      labeller.start(survey.starts[i].faces + run.first_face, run.name);
    }
  }
  mesh.*kind.labels = std::move(labeller).finish(mesh.face_count());
}

void warn_of_first_unknown_record(const Survey& survey, const Text& text) {
  const auto part = std::ranges::find_if(
      survey.parts, [](const ObjSurvey& each) { return each.unknown_record.has_value(); });
  if (part != survey.parts.end()) logger()->warn("{}", part->unknown_record->located(text).what());
}

Obj read_parts(const Text& text, const std::vector<std::string_view>& parts) {
  const Survey survey = survey_parts(parts);
  const Extent& extent = survey.starts.back();
  check_extent(text.name(), extent);
  require_memory_for(extent, text.name());

  Obj obj{.mesh = mesh_of_size(extent), .libraries = {}};
  // Each kind of label takes one thread long, so those start first.
  for_each_part(kLabelKinds.size() + parts.size(), [&](std::size_t job) {
    if (job < kLabelKinds.size()) return add_labels(survey, kLabelKinds[job], obj.mesh);
    const std::size_t i = job - kLabelKinds.size();
    read_obj_geometry(parts[i], survey.starts[i], obj.mesh);
  });
  for (const ObjSurvey& part : survey.parts) {
    obj.libraries.insert(obj.libraries.end(), part.libraries.begin(), part.libraries.end());
  }
  warn_of_first_unknown_record(survey, text);
  return obj;
}

}  // namespace

Obj read_obj(const Text& text, std::size_t part_bytes) {
  const auto parts = split_between_records(text.view(), part_bytes);
  return locating_faults(text, [&] { return read_parts(text, parts); });
}

}  // namespace rayface::read
