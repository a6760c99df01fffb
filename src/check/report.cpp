#include "check/report.hpp"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <array>
#include <utility>

#include "rayface/error.hpp"

namespace rayface {
namespace {

using checking::Remedy;

struct Words {
  const char* name;
  const char* problem;
  const char* advice;
};

/// In the order of `Flaw`.
constexpr std::array kWords{
    Words{"inside_out", "The room's normals all point outward, so its rays escape.",
          "Turn them with --fix, or add --flip to each command if the room is empty."},
    Words{"reversed", "Their backs are turned to the radiation.", "Turn them with --fix."},
    Words{"hole", "Rays leak out of the room, beside these faces or from them.",
          "Close the gap, unless it is a window."},
    Words{"duplicate", "Each repeats an earlier face and its names, so its area counts twice.",
          "Drop them with --fix."},
    Words{"overlapping", "Each covers part of another face in its plane, and buries it.",
          "Trim or delete one of the two."},
    Words{"thin_sheet", "Their backs are in view, and rays that meet them are lost.",
          "Turn any that point the wrong way in the modeller. For the rest, use --two-sided."},
    Words{"hidden", "They are buried: inside a solid, against another face or under a layer.",
          "If they are meant to be seen, move them or what covers them."},
    Words{"bent", "They are far from flat, so results depend on how they are cut.",
          "Cut them into triangles in the modeller."},
    Words{"no_area", "They have zero area, and neither shoot nor block rays.",
          "Delete them, or leave them: they change no other face's result."},
    Words{"outward", "The normals of this shell all point outward, as an object's do.",
          "If it is a room, add --flip; with --fix, that writes a turned copy."},
    Words{"opening", "Rays leak out of the room through a wide hole beside these faces.",
          "Close it, unless the room is meant to be open."},
    Words{"inset", "Each lies wholly on a larger surface, like a lamp or a window, and is on top.",
          "Leave them, unless the face below is the one to be seen."}};
static_assert(kWords.size() == checking::kFlawCount);

/// Keeps the names that are still in use, in the order of their first use.
Labels labels_of_kept(const Labels& labels, std::span<const Remedy> remedies) {
  constexpr std::uint32_t kUnused = ~0U;
  Labels kept;
  std::vector<std::uint32_t> new_index(labels.names.size(), kUnused);
  for (std::size_t face = 0; face < labels.of_face.size(); ++face) {
    if (remedies[face] == Remedy::drop) continue;
    std::uint32_t& index = new_index[labels.of_face[face]];
    if (index == kUnused) {
      index = kept.names.size();
      kept.names.push_back(labels.names[labels.of_face[face]]);
    }
    kept.of_face.push_back(index);
  }
  return kept;
}

}  // namespace

const char* flaw_name(Flaw flaw) { return kWords.at(static_cast<std::size_t>(flaw)).name; }

Finding checking::collect(const Scene& scene, Flaw flaw,
                          const std::function<bool(std::uint32_t face)>& has_flaw) {
  const Words& words = kWords.at(static_cast<std::size_t>(flaw));
  Finding finding;
  finding.flaw = flaw;
  finding.is_fault = flaw < Flaw::outward;
  finding.problem = words.problem;
  finding.advice = words.advice;

  const std::span<const double> areas = scene.areas();
  double total = 0;
  for (std::uint32_t face = 0; face < areas.size(); ++face) {
    total += areas[face];
    if (!has_flaw(face)) continue;
    finding.faces.push_back(face);
    finding.share += areas[face];
  }
  if (total > 0) finding.share /= total;
  tbb::parallel_sort(finding.faces, [&](std::uint32_t a, std::uint32_t b) {
    return std::pair(-areas[a], a) < std::pair(-areas[b], b);
  });
  return finding;
}

void checking::require_report_of(const Scene& scene, const CheckReport& report) {
  for (const Finding& finding : report.findings) {
    if (!finding.faces.empty() && std::ranges::max(finding.faces) >= scene.mesh().face_count()) {
      throw InputError("the report was made for another scene");
    }
  }
}

std::vector<Remedy> checking::remedies_for(const Scene& scene, const CheckReport& report) {
  require_report_of(scene, report);
  const bool flip = scene.options().flip;
  std::vector<Remedy> remedies(scene.mesh().face_count(), flip ? Remedy::turn : Remedy::keep);
  for (const Finding& finding : report.findings) {
    for (const std::uint32_t face : finding.faces) {
      if (finding.flaw == Flaw::inside_out || finding.flaw == Flaw::reversed) {
        remedies[face] = flip ? Remedy::keep : Remedy::turn;
      }
      if (finding.flaw == Flaw::duplicate) remedies[face] = Remedy::drop;
    }
  }
  return remedies;
}

Mesh fixed_mesh(const Scene& scene, const CheckReport& report) {
  const std::vector<Remedy> remedies = checking::remedies_for(scene, report);
  const Mesh& mesh = scene.mesh();
  Mesh fixed = mesh;
  fixed.corners.clear();
  fixed.face_starts = {0};
  fixed.parents.clear();
  for (std::size_t face = 0; face < mesh.face_count(); ++face) {
    if (remedies[face] == Remedy::drop) {
      if (face >= mesh.face_count() - mesh.blocker_count) --fixed.blocker_count;
      continue;
    }
    const auto corners = mesh.face(face);
    fixed.corners.insert(fixed.corners.end(), corners.begin(), corners.end());
    if (remedies[face] == Remedy::turn)
      checking::turn_round(std::span(fixed.corners).last(corners.size()));
    fixed.face_starts.push_back(fixed.corners.size());
  }
  for (Labels* labels : {&fixed.objects, &fixed.groups, &fixed.materials}) {
    *labels = labels_of_kept(*labels, remedies);
  }
  return fixed;
}

}  // namespace rayface
