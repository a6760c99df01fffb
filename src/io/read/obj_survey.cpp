#include "io/read/obj_survey.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>

#include "io/read/limits.hpp"
#include "io/read/numbers.hpp"
#include "io/read/records.hpp"
#include "io/read/text.hpp"

namespace rayface::read {
namespace {

using namespace std::string_view_literals;

/// Records that add no area: shading, points, lines, curves, and what sets up a free-form surface.
constexpr std::array kWithoutArea = {
    "vt"sv,     "vn"sv,         "s"sv,        "l"sv,     "p"sv,        "vp"sv,       "vc"sv,
    "cstype"sv, "deg"sv,        "bmat"sv,     "step"sv,  "curv"sv,     "curv2"sv,    "parm"sv,
    "trim"sv,   "hole"sv,       "scrv"sv,     "sp"sv,    "end"sv,      "con"sv,      "mg"sv,
    "bevel"sv,  "lod"sv,        "ctech"sv,    "stech"sv, "c_interp"sv, "d_interp"sv, "maplib"sv,
    "usemap"sv, "shadow_obj"sv, "trace_obj"sv};
constexpr std::array kFreeFormSurfaces = {"surf"sv, "bsp"sv, "bzp"sv, "cdp"sv};

template <typename Keywords>
bool is_among(std::string_view keyword, const Keywords& keywords) {
  return std::find(keywords.begin(), keywords.end(), keyword) != keywords.end();
}

/// Exporters add records of their own, but `V`, `v1.5` or binary data mean a damaged file.
bool could_be_an_extension(std::string_view keyword) {
  return std::all_of(keyword.begin(), keyword.end(),
                     [](char c) { return (c >= 'a' && c <= 'z') || c == '_'; });
}

void check_vertex(const Record& record) {
  // A weight, a colour or both may follow the coordinates.
  const std::size_t count = count_decimals(record);
  if (count < 3 || count == 5 || count > 8) {
    throw Fault(record.position, fmt::format("a vertex needs 3 coordinates, but has {}", count));
  }
}

void add_face(const Record& record, Extent& extent) {
  const std::size_t corners = count_corners(record);
  if (corners == 0) throw Fault(record.position, "the face has no vertices");
  if (corners > kMaxFaceVertices) {
    throw Fault(record.position, fmt::format("the face has {} vertices, more than the limit of {}",
                                             corners, kMaxFaceVertices));
  }
  extent.faces += 1;
  extent.corners += stored_corners(corners);
}

void pass_over(const Record& record, ObjSurvey& survey) {
  if (is_among(record.keyword, kWithoutArea)) return;
  if (is_among(record.keyword, kFreeFormSurfaces)) {
    throw Fault(record.position,
                "free-form (NURBS) surfaces cannot be read; export the model as a polygon mesh");
  }
  if (record.keyword.find('\0') != std::string_view::npos) {
    throw Fault(record.position, kNotText);
  }
  if (!could_be_an_extension(record.keyword)) {
    throw Fault(record.position, fmt::format("{} is not an OBJ record", quote(record.keyword)));
  }
  if (!survey.unknown_record) {
    survey.unknown_record.emplace(
        record.position, fmt::format("skipped the unknown record {}", quote(record.keyword)));
  }
}

void add_record(const Record& record, ObjSurvey& survey) {
  const auto start_run = [&](std::vector<LabelRun>& runs) {
    runs.push_back({.first_face = survey.extent.faces, .name = valid_utf8(record.name())});
  };
  if (record.keyword == "v") {
    check_vertex(record);
    survey.extent.vertices += 1;
  } else if (record.keyword == "f") {
    add_face(record, survey.extent);
  } else if (record.keyword == "o") {
    start_run(survey.objects);
  } else if (record.keyword == "g") {
    start_run(survey.groups);
  } else if (record.keyword == "usemtl") {
    start_run(survey.materials);
  } else if (record.keyword == "mtllib") {
    survey.libraries.emplace_back(record.name());
  } else {
    pass_over(record, survey);
  }
}

}  // namespace

ObjSurvey survey_obj(std::string_view part) {
  ObjSurvey survey;
  for (RecordReader reader(part); reader.advance();) add_record(reader.record(), survey);
  return survey;
}

}  // namespace rayface::read
