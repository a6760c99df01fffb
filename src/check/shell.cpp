#include <algorithm>

#include "check/orientation.hpp"

namespace rayface::checking {
namespace {

/// Where the first rays from one side of a part end, each weighed by its area.
struct FirstHits {
  double all = 0, sky = 0, itself = 0, shell_fronts = 0, shell_backs = 0;
};

FirstHits first_hits(const Survey& survey, const Flags& turned, std::uint32_t part, bool back,
                     std::uint32_t shell) {
  const Grouping& parts = survey.topology().parts;
  FirstHits hits;
  for (const std::uint32_t face : parts.faces(part)) {
    if (survey.model().is_covered(face)) continue;
    for (const PathPair& pair : survey.pairs(face)) {
      const Side met = pair.from(back, turned).first;
      hits.all += pair.weight;
      if (met == Side::none) hits.sky += pair.weight;
      if (parts.of(met) == part) hits.itself += pair.weight;
      if (met == Side::none || parts.of(met) != shell) continue;
      (is_back(met) ? hits.shell_backs : hits.shell_fronts) += pair.weight;
    }
  }
  return hits;
}

/// The part that is nearly all that one sees from outside, and that mostly points there, or kNone.
std::uint32_t outer_part(const Survey& survey, const Flags& turned) {
  std::uint32_t outer = kNone;
  FirstHits most;
  double sky = 0;
  for (std::uint32_t part = 0; part < survey.topology().parts.size(); ++part) {
    const FirstHits front = first_hits(survey, turned, part, false, kNone);
    sky += front.sky;
    if (front.sky <= most.sky) continue;
    outer = part;
    most = front;
  }
  return most.sky > 0.95 * sky && most.sky > 0.6 * most.all ? outer : kNone;
}

/// The area of a part's faces that lie back to back with those of `other`.
double area_against(const Survey& survey, std::uint32_t part, std::uint32_t other) {
  const Grouping& parts = survey.topology().parts;
  double area = 0;
  for (const std::uint32_t face : parts.faces(part)) {
    const std::uint32_t opposite = survey.model().contact(face).opposite;
    if (opposite == kNoFace || parts.of(opposite) != other) continue;
    if (survey.model().is_covered(face)) area += survey.model().area(face);
  }
  return area;
}

bool shines_on_back_of(const Survey& survey, const Flags& turned, std::uint32_t part,
                       std::uint32_t shell) {
  const Grouping& parts = survey.topology().parts;
  return std::ranges::any_of(parts.faces(part), [&](std::uint32_t face) {
    return survey.model().emits(face) &&
           std::ranges::any_of(survey.pairs(face), [&](const PathPair& pair) {
             const Side met = pair.from(false, turned).first;
             return parts.of(met) == shell && is_back(met);
           });
  });
}

/// Furniture is a solid or a lamp that lies wholly within the shell. A sheet may be a storey's
/// floor, and a solid that reaches outside merely overlaps. An inward surface is a cavity, unless
/// no wall is left between the two, or it is small and the shell has a lamp.
Shell::Contents contents_of(const Survey& survey, const Flags& turned, std::uint32_t shell,
                            const FirstHits& inside) {
  const Grouping& parts = survey.topology().parts;
  if (inside.sky > inside.all / 10) return Shell::Contents::unclear;
  const double through_windows = std::min(0.1, 2 * inside.sky / inside.all);
  const bool has_lamp = std::ranges::any_of(
      parts.faces(shell), [&](std::uint32_t face) { return survey.model().emits(face); });
  double furniture = 0;
  double inverted = 0;
  double in_cavities = 0;
  for (std::uint32_t part = 0; part < parts.size(); ++part) {
    const FirstHits front = first_hits(survey, turned, part, false, shell);
    if (part == shell || front.shell_fronts > 0 || front.sky > through_windows * front.all) {
      continue;
    }
    const FirstHits back = first_hits(survey, turned, part, true, shell);
    if (2 * back.itself > back.all) {
      (4 * front.shell_backs > front.all ? furniture : in_cavities) += parts.area(part);
    } else if (2 * front.itself > front.all) {
      const bool touches = front.shell_backs > 0 || area_against(survey, part, shell) > 0;
      if (touches || (has_lamp && parts.area(part) < parts.area(shell) / 10))
        inverted += parts.area(part);
    } else if (shines_on_back_of(survey, turned, part, shell)) {
      furniture += parts.area(part);
    }
  }
  const bool is_roomy = inside.itself > 0.7 * inside.all;
  if (inverted > furniture && is_roomy && in_cavities == 0) {
    return Shell::Contents::inverted_furniture;
  }
  return furniture > inverted ? Shell::Contents::furniture : Shell::Contents::unclear;
}

}  // namespace

Shell find_outward_shell(const Survey& survey, const Flags& turned) {
  const Model& model = survey.model();
  const Topology& topology = survey.topology();
  const std::uint32_t part = outer_part(survey, turned);
  if (part == kNone) return {};
  // Solids that touch are one part too.
  if (area_against(survey, part, part) > topology.parts.area(part) / 20) return {};
  const FirstHits inside = first_hits(survey, turned, part, true, part);
  if (inside.sky > 0.3 * inside.all || inside.itself < 0.2 * inside.all) return {};

  Shell shell{Flags(model.face_count()), contents_of(survey, turned, part, inside)};
  for (std::uint32_t component = 0; component < topology.components.size(); ++component) {
    const auto faces = topology.components.faces(component);
    if (topology.parts.of(faces[0]) != part) continue;
    const View front = survey.view(topology.components, component, false, turned);
    if (front.escaping <= front.paths / 2) continue;
    for (const std::uint32_t face : faces) shell.faces[face] = 1;
  }
  for (std::uint32_t component = 0; component < topology.components.size(); ++component) {
    const auto faces = topology.components.faces(component);
    const auto lies_on_shell = [&](std::uint32_t face) {
      const std::uint32_t below = model.contact(face).below;
      return below != kNoFace && shell.faces[below] != 0 && turned[below] == turned[face];
    };
    if (!std::ranges::all_of(faces, lies_on_shell)) continue;
    for (const std::uint32_t face : faces) shell.faces[face] = 1;
  }
  return shell;
}

}  // namespace rayface::checking
