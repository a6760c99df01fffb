#include "check/findings.hpp"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <array>
#include <utility>

#include "rayface/error.hpp"

namespace rayface {
namespace {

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
    Words{"duplicate", "Each repeats an earlier face, so its area counts twice.",
          "Drop them with --fix."},
    Words{"overlapping",
          "Each covers part of another face in its plane, whose rays end on its back.",
          "Trim or delete one of the two."},
    Words{"thin_sheet", "They are seen from both sides, and rays that meet their backs are lost.",
          "Use --two-sided, or give them a second side or a thickness."},
    Words{"hidden", "They lie inside a solid or against another face, but their area counts.",
          "Delete them, or merge the solids."},
    Words{"bent", "They are far from flat, so results depend on how they are cut.",
          "Cut them into triangles in the modeller."},
    Words{"no_area", "They have zero area, and neither shoot nor block rays.",
          "Delete them, or leave them: they change no other face's result."},
    Words{"outward", "The normals of this shell all point outward, as an object's do.",
          "If it is a room, add --flip; with --fix, that writes a turned copy."},
    Words{"opening", "Rays leak out of the room through a wide hole beside these faces.",
          "Close it, unless the room is meant to be open."},
    Words{"inset", "Each overlaps a larger face wholly, like a lamp or a window, and lies on top.",
          "For exact areas, cut its outline out of the face below."}};
static_assert(kWords.size() == checking::kFlawCount);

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

}  // namespace rayface
