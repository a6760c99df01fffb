#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/read/extent.hpp"
#include "io/read/fault.hpp"

namespace rayface::read {

/// A name that holds from one face on, until the next of its kind.
struct LabelRun {
  std::size_t first_face = 0;
  std::string name;
};

/// All that one part of an OBJ file holds, except for its coordinates and indices.
struct ObjSurvey {
  Extent extent;
  /// Their faces are numbered from the start of the part.
  std::vector<LabelRun> objects, groups, materials;
  /// The arguments of its `mtllib` records.
  std::vector<std::string> libraries;
  /// Its first record of an unknown kind, which is worth a warning.
  std::optional<Fault> unknown_record;
};

/// The first pass over a part: checks the form of each record and counts. Throws Fault.
[[nodiscard]] ObjSurvey survey_obj(std::string_view part);

}  // namespace rayface::read
