#include "rayface/radiosity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "backend/logger.hpp"
#include "rayface/error.hpp"
#include "solve/exchange.hpp"
#include "solve/listing.hpp"
#include "solve/optical_properties.hpp"

namespace rayface {
namespace {

using solve::Enclosure;
using solve::Equations;

constexpr std::size_t kColours = std::tuple_size_v<Rgb>;

/// The names of the lamps that have no open part. A lamp is the faces of one object and material
/// that emit.
std::vector<std::string> buried_lamps(const Scene& scene, std::span<const Rgb> emission,
                                      std::size_t sides) {
  const Text objects = surface_of_face(scene.mesh(), GroupBy::object);
  const Text materials = surface_of_face(scene.mesh(), GroupBy::material);
  const std::span<const double> open_areas = scene.open_areas(sides == 2);
  struct Lamp {
    std::size_t face;
    double open_area;
  };
  std::map<std::pair<std::uint32_t, std::uint32_t>, Lamp> lamps;
  for (std::size_t row = 0; row < emission.size() * sides; ++row) {
    const std::size_t face = row / sides;
    if (emission[face] == Rgb{} || scene.areas()[face] == 0) continue;
    const auto lamp =
        lamps.try_emplace({objects.of_row[face], materials.of_row[face]}, Lamp{face, 0}).first;
    lamp->second.open_area += open_areas[row];
  }
  std::vector<std::string> names;
  for (const auto& [labels, lamp] : lamps) {
    if (lamp.open_area > 0) continue;
    const std::string& name =
        objects[lamp.face].empty() ? materials[lamp.face] : objects[lamp.face];
    names.push_back(name.empty()
                        ? fmt::format("face {}", solve::original_face(scene.mesh(), lamp.face))
                        : name);
  }
  return names;
}

Equations light_equations(const Scene& scene, const RadiosityOptions& options, std::size_t sides) {
  if (!solve::is_strength(options.sky)) throw InputError("the sky must be finite and not negative");
  const solve::OpticalProperties properties = solve::find_optical_properties(scene.mesh(), options);
  Equations equations;
  equations.surroundings.assign(options.sky.begin(), options.sky.end());
  const std::span<const double> open_areas = scene.open_areas(sides == 2);
  bool is_lit = options.sky != Rgb{};
  for (std::size_t face = 0; face < properties.emission.size(); ++face) {
    for (std::size_t side = 0; side < sides; ++side) {
      const Rgb emission = open_areas[face * sides + side] > 0 ? properties.emission[face] : Rgb{};
      is_lit = is_lit || emission != Rgb{};
      for (const double value : emission) equations.source.push_back(value);
      for (const double value : properties.reflectance[face])
        equations.reflectance.push_back(value);
    }
  }
  if (const auto buried = buried_lamps(scene, properties.emission, sides); !buried.empty()) {
    const std::string cause = fmt::format(
        "no light leaves {}: {}. A room whose faces point outward is a solid; run 'rayface check'",
        solve::listing(buried), solve::kWhollyBuried);
    if (!is_lit) throw InputError(cause);
    logger()->warn("{}", cause);
  }
  if (!is_lit) {
    throw InputError(
        "the scene has no emitter: give a material a Ke, or light it with --sky R,G,B");
  }
  return equations;
}

/// The first row that emits light of a colour which nothing can absorb or let out, or else the
/// number of rows.
std::size_t find_trapped_emitter(const Enclosure& enclosure, const Equations& equations,
                                 std::size_t colour) {
  std::vector<std::uint8_t> loses(enclosure.views.size());
  for (std::size_t row = 0; row < loses.size(); ++row) {
    const Enclosure::View& view = enclosure.views[row];
    const bool leaks = view.faces == 0 || view.escaped + view.backs > 0;
    loses[row] = leaks || equations.reflectance[row * kColours + colour] < 1 ? 1 : 0;
  }
  const auto first_trapped = [&] {
    std::size_t row = 0;
    while (row < loses.size() &&
           (loses[row] != 0 || equations.source[row * kColours + colour] == 0))
      ++row;
    return row;
  };
  if (first_trapped() == loses.size()) return loses.size();
  enclosure.mark_connected(loses);
  return first_trapped();
}

std::vector<double> channel_of(const std::vector<Rgb>& colours, std::size_t channel) {
  std::vector<double> values(colours.size());
  for (std::size_t row = 0; row < values.size(); ++row) values[row] = colours[row][channel];
  return values;
}

}  // namespace

Radiosity radiosity(const Scene& scene, const RadiosityOptions& options) {
  const std::size_t sides = options.exchange.two_sided ? 2 : 1;
  Equations equations = light_equations(scene, options, sides);
  const auto refuse_trapped_light = [&](const Enclosure& enclosure, const Equations& current) {
    std::size_t row = enclosure.views.size();
    for (std::size_t colour = 0; colour < kColours; ++colour) {
      row = std::min(row, find_trapped_emitter(enclosure, current, colour));
    }
    if (row < enclosure.views.size()) {
      throw InputError(fmt::format(
          "the light of face {} grows without end: it is shut in by faces of reflectance 1",
          solve::original_face(scene.mesh(), row / sides)));
    }
  };
  const solve::Solution solution =
      solve::exchange(scene, options.exchange, equations, refuse_trapped_light);

  const std::size_t rows = scene.mesh().face_count() * sides;
  const std::vector<Rgb> dark(rows);
  const std::vector<double> zeros(rows);
  Radiosity light{sides == 2, dark, dark, zeros, zeros, {}, solution.report};
  LightBalance& balance = light.balance;
  const std::span<const double> open_areas = scene.open_areas(light.two_sided);
  for (std::size_t row = 0; row < solution.views.size(); ++row) {
    const double area = open_areas[row];
    if (area == 0) continue;
    const Enclosure::View& view = solution.views[row];
    light.covered[row] = view.backs;
    light.escaped[row] = view.escaped;
    for (std::size_t colour = 0; colour < kColours; ++colour) {
      const std::size_t i = row * kColours + colour;
      // In the dark, the solver's last error may have either sign.
      const double arriving = std::max(0.0, solution.irradiance[i]);
      const double reflected = equations.reflectance[i] * arriving;
      const double leaving = equations.source[i] + reflected;
      light.irradiance[row][colour] = arriving;
      light.radiosity[row][colour] = leaving;
      balance.emitted[colour] += equations.source[i] * area;
      balance.from_sky[colour] += equations.surroundings[colour] * (view.escaped * area);
      balance.absorbed[colour] += (arriving - reflected) * area;
      balance.escaped[colour] += leaving * (view.escaped * area);
      balance.on_backs[colour] += leaving * (view.backs * area);
    }
  }
  return light;
}

Table radiosity_table(const Scene& scene, const Radiosity& light, GroupBy by) {
  const Surfaces surfaces(scene.mesh(), scene.areas(), by, light.two_sided,
                          scene.open_areas(light.two_sided));
  std::vector<Column> columns;
  const auto add_colour = [&](const std::string& name, const std::vector<Rgb>& colours) {
    for (std::size_t channel = 0; channel < kColours; ++channel) {
      columns.push_back({name + '_' + "rgb"[channel], surfaces.mean(channel_of(colours, channel))});
    }
  };
  add_colour("irradiance", light.irradiance);
  add_colour("radiosity", light.radiosity);
  return surfaces.table(std::move(columns));
}

}  // namespace rayface
