#include "check/shell.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "backend/host_executor.hpp"

namespace rayface::checking {
namespace {

bool names_a_room(const std::string& name) {
  using namespace std::string_view_literals;
  std::string lowered = name;
  for (char& c : lowered) c = c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
  const auto has = [&](std::string_view word) { return lowered.find(word) != std::string::npos; };
  return std::ranges::any_of(std::array{"ceiling"sv, "room"sv, "enclosure"sv, "cavity"sv}, has) &&
         !has("shroom") && !has("broom");
}

bool has_names_of_a_room(const Mesh& mesh, const Flags& faces) {
  for (const Labels* labels : {&mesh.objects, &mesh.groups, &mesh.materials}) {
    std::vector<bool> is_used(labels->names.size());
    for (std::size_t face = 0; face < labels->of_face.size(); ++face) {
      if (faces[face] != 0) is_used[labels->of_face[face]] = true;
    }
    for (std::size_t name = 0; name < is_used.size(); ++name) {
      if (is_used[name] && names_a_room(labels->names[name])) return true;
    }
  }
  return false;
}

}  // namespace

Shell find_outward_shell(const Model& model, const Grouping& parts, const Views& views) {
  const Grouping& components = views.groups();
  std::vector<std::uint32_t> part_of(components.size());
  for (std::uint32_t face = 0; face < model.face_count(); ++face) {
    part_of[components.of_face[face]] = parts.of_face[face];
  }
  std::vector<double> sky(components.size());
  HostExecutor().for_each("see the sky", components.size(), [&](std::uint32_t component) {
    sky[component] = views.front(component).sky;
  });
  std::vector<double> outside(parts.size());
  double all_outside = 0;
  for (std::uint32_t component = 0; component < components.size(); ++component) {
    outside[part_of[component]] += sky[component] * components.area[component];
    all_outside += sky[component] * components.area[component];
  }
  const auto part = static_cast<std::uint32_t>(std::ranges::max_element(outside) - outside.begin());
  if (outside[part] <= 0.95 * all_outside || outside[part] < 0.6 * parts.area[part]) return {};

  const auto meets_shell = [&](const Path& path) {
    return path.first != Side::none && parts.of_face[index_of(path.first)] == part;
  };
  // Furniture does not reach outside, as the eyes of a statue do.
  const auto meets_furniture = [&](const Path& path) {
    return is_front(path.first) && parts.of_face[index_of(path.first)] != part &&
           sky[components.of_face[index_of(path.first)]] < 0.1;
  };
  double enclosed = 0;
  double hollow = 0;
  double furnished = 0;
  for (std::uint32_t component = 0; component < components.size(); ++component) {
    if (part_of[component] != part) continue;
    const double weight = components.area[component] / parts.area[part];
    enclosed +=
        weight * views.share(component, true, [](const Path& p) { return p.first != Side::none; });
    hollow += weight * views.share(component, true, meets_shell);
    furnished += weight * views.share(component, true, meets_furniture);
  }
  if (enclosed < 0.7 || hollow < 0.2) return {};

  Shell shell{Flags(model.face_count())};
  for (std::uint32_t face = 0; face < model.face_count(); ++face) {
    shell.faces[face] = static_cast<std::uint8_t>(parts.of_face[face] == part &&
                                                  sky[components.of_face[face]] > 0.1);
  }
  shell.is_room = furnished > 0.002 || has_names_of_a_room(model.mesh(), shell.faces);
  return shell;
}

}  // namespace rayface::checking
