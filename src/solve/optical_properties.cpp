#include "solve/optical_properties.hpp"

#include <unordered_map>

#include "rayface/error.hpp"
#include "solve/listing.hpp"

namespace rayface::solve {
namespace {

bool is_within(const Rgb& colour, double most) {
  return std::ranges::all_of(colour, [&](double value) { return value >= 0 && value <= most; });
}

/// The material of each face, or null if the library lacks it.
std::vector<const Material*> find_materials(const Mesh& mesh, const Text& names) {
  std::unordered_map<std::string_view, const Material*> library;
  for (const Material& material : mesh.material_library) library[material.name] = &material;
  std::vector<const Material*> of_name;
  for (const std::string& name : names.names.view()) of_name.push_back(library[name]);

  std::vector<const Material*> of_face(mesh.face_count() - mesh.blocker_count);
  for (std::size_t face = 0; face < of_face.size(); ++face)
    of_face[face] = of_name[names.of_row[face]];
  return of_face;
}

void require_defined(const Mesh& mesh, const Text& names,
                     std::span<const Material* const> materials) {
  std::vector<std::string> undefined;
  std::vector<bool> listed(names.names.size());
  for (std::size_t face = 0; face < materials.size(); ++face) {
    if (materials[face] != nullptr || listed[names.of_row[face]]) continue;
    if (names[face].empty()) {
      throw InputError(fmt::format("face {} has no material: radiosity needs a 'usemtl' with a Kd",
                                   original_face(mesh, face)));
    }
    listed[names.of_row[face]] = true;
    undefined.push_back(names[face]);
  }
  if (undefined.empty()) return;
  const std::vector<std::string>& missing = mesh.missing_libraries;
  throw InputError(
      fmt::format("no library defines the material {}{}", listing(undefined),
                  missing.empty() ? "" : fmt::format(", and {} was not found", listing(missing))));
}

/// A lamp need not say that it reflects nothing.
Rgb reflectance_of(const Material& material) {
  if (material.reflectance || material.emission != Rgb{})
    return material.reflectance.value_or(Rgb{});
  throw InputError(fmt::format("material '{}' has no reflectance (Kd)", material.name));
}

void require_one_for_each(std::span<const Rgb> values, const Mesh& mesh, std::string_view what) {
  const std::size_t faces = original_face(mesh, mesh.face_count() - 1) + 1;
  if (values.empty() || values.size() == faces) return;
  throw InputError(
      fmt::format("{} values of {} were given for {} faces", values.size(), what, faces));
}

}  // namespace

bool is_strength(const Rgb& colour) {
  constexpr double kStrongest = 1e100;
  return is_within(colour, kStrongest);
}

OpticalProperties find_optical_properties(const Mesh& mesh, const RadiosityOptions& options) {
  require_one_for_each(options.reflectance, mesh, "reflectance");
  require_one_for_each(options.emission, mesh, "emission");
  const Text names = surface_of_face(mesh, GroupBy::material);
  const std::vector<const Material*> materials = find_materials(mesh, names);
  if (options.reflectance.empty()) require_defined(mesh, names, materials);

  const Material unlit;
  OpticalProperties properties;
  for (std::size_t face = 0; face < materials.size(); ++face) {
    const std::size_t number = original_face(mesh, face);
    const Material& material = materials[face] != nullptr ? *materials[face] : unlit;
    const auto owner = [&](std::span<const Rgb> given) {
      return given.empty() ? fmt::format("material '{}'", material.name)
                           : fmt::format("face {}", number);
    };
    const Rgb reflectance =
        options.reflectance.empty() ? reflectance_of(material) : options.reflectance[number];
    const Rgb emission = options.emission.empty() ? material.emission : options.emission[number];
    if (!is_within(reflectance, 1)) {
      throw InputError(fmt::format("{} has a reflectance (Kd) of {}, which must be from 0 to 1",
                                   owner(options.reflectance), fmt::join(reflectance, " ")));
    }
    if (!is_strength(emission)) {
      throw InputError(
          fmt::format("{} has an emission (Ke) of {}, which must be finite and not negative",
                      owner(options.emission), fmt::join(emission, " ")));
    }
    properties.reflectance.push_back(reflectance);
    properties.emission.push_back(emission);
  }
  return properties;
}

}  // namespace rayface::solve
