// Two parallel passes: the first checks and counts, so that the second can write each vertex and
// face straight to its place in the mesh. Nothing is copied or merged afterwards.

#include "read/obj.hpp"

#include <array>
#include <functional>
#include <string_view>
#include <utility>

#include "exec/room.hpp"
#include "log/logger.hpp"
#include "read/extent.hpp"
#include "read/fault.hpp"
#include "read/obj_geometry.hpp"
#include "read/obj_survey.hpp"
#include "read/records.hpp"
#include "read/workers.hpp"

namespace rayface::read {
namespace {

/// Starting threads costs more than they save on fewer parts.
constexpr std::size_t kMinParallelParts = 4;

void append_runs(std::vector<LabelRun>& runs, std::vector<LabelRun>& more, std::size_t first_face) {
  for (LabelRun& run : more) runs.push_back({first_face + run.first_face, std::move(run.name)});
}

/// Extends a survey by that of the part that follows it.
void append(ObjSurvey& whole, ObjSurvey&& part) {
  append_runs(whole.objects, part.objects, whole.extent.faces);
  append_runs(whole.groups, part.groups, whole.extent.faces);
  append_runs(whole.materials, part.materials, whole.extent.faces);
  whole.libraries.insert(whole.libraries.end(), part.libraries.begin(), part.libraries.end());
  if (!whole.unknown_record) whole.unknown_record = part.unknown_record;
  whole.extent.vertices += part.extent.vertices;
  whole.extent.faces += part.extent.faces;
  whole.extent.corners += part.extent.corners;
}

void require_room_for(const Extent& extent, std::string_view name) {
  require_host_memory(
      extent.vertices * sizeof(Point) + (extent.corners + extent.faces) * sizeof(std::uint32_t),
      fmt::format("reading {}", name), "run it with several times that, or simplify the mesh");
}

/// A mesh with its labels, and room for its geometry. Each array is paged in by its own thread.
Mesh lay_out_mesh(const ObjSurvey& survey, Workers& workers) {
  Mesh mesh;
  const Extent& extent = survey.extent;
  const std::array<std::function<void()>, 6> jobs = {
      [&] { mesh.vertices.resize(extent.vertices); },
      [&] { mesh.corners.resize(extent.corners); },
      [&] { mesh.face_starts.resize(extent.faces + 1); },
      [&] { mesh.objects = label_faces(survey.objects, extent.faces); },
      [&] { mesh.groups = label_faces(survey.groups, extent.faces); },
      [&] { mesh.materials = label_faces(survey.materials, extent.faces); }};
  workers.for_each(jobs.size(), [&](std::size_t job) { jobs[job](); });
  return mesh;
}

Obj read_parts(const Text& text, const std::vector<std::string_view>& parts, Workers& workers) {
  std::vector<ObjSurvey> surveys(parts.size());
  workers.for_each(parts.size(), [&](std::size_t i) { surveys[i] = survey_obj(parts[i]); });

  ObjSurvey whole;
  std::vector<Extent> starts;
  for (ObjSurvey& survey : surveys) {
    starts.push_back(whole.extent);
    append(whole, std::move(survey));
  }
  check_extent(text.name(), whole.extent);
  require_room_for(whole.extent, text.name());

  Mesh mesh = lay_out_mesh(whole, workers);
  workers.for_each(parts.size(),
                   [&](std::size_t i) { read_obj_geometry(parts[i], starts[i], mesh); });
  if (whole.unknown_record) logger()->warn("{}", whole.unknown_record->located(text).what());
  return {.mesh = std::move(mesh), .libraries = std::move(whole.libraries)};
}

}  // namespace

Obj read_obj(const Text& text, const ObjOptions& options) {
  const auto parts = split_between_records(text.view(), options.part_bytes);
  Workers workers(parts.size() < kMinParallelParts ? 1 : options.threads);
  return locating_faults(text, [&] { return read_parts(text, parts, workers); });
}

}  // namespace rayface::read
