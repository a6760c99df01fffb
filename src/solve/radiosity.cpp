#include "rayface/radiosity.hpp"

#include <fmt/core.h>

#include "rayface/error.hpp"
#include "solve/exchange.hpp"
#include "solve/finishes.hpp"

namespace rayface {
namespace {

using solve::Channels;
using solve::Enclosure;
using solve::Equations;
using solve::over;
using solve::times;

Equations light_equations(const Scene& scene, const RadiosityOptions& options, std::size_t sides) {
  if (!solve::is_strength(options.sky)) throw InputError("the sky must be finite and not negative");
  const solve::Finishes finishes = solve::find_finishes(scene.mesh(), options);
  Equations equations;
  equations.surroundings = bit_cast<Channels>(options.sky);
  bool is_lit = options.sky != Rgb{};
  for (std::size_t face = 0; face < finishes.emission.size(); ++face) {
    equations.source.insert(equations.source.end(), sides, finishes.emission[face]);
    equations.reflectance.insert(equations.reflectance.end(), sides, finishes.reflectance[face]);
    is_lit = is_lit || (scene.areas()[face] > 0 && largest(finishes.emission[face]) > 0);
  }
  if (!is_lit) {
    throw InputError(
        "the scene has no emitter: give a material a Ke, or light it with --sky R,G,B");
  }
  return equations;
}

/// The first row that emits light which nothing can absorb or let out, if there is one.
std::optional<std::size_t> find_trapped_emitter(const Enclosure& enclosure,
                                                const Equations& equations) {
  std::vector<Channels> loses(enclosure.views.size());
  for (std::size_t row = 0; row < loses.size(); ++row) {
    const Enclosure::View& view = enclosure.views[row];
    const bool leaks = view.faces == 0 || view.escaped + view.backs > 0;
    const Channels absorbs = splat(1.0) - equations.reflectance[row];
    loses[row] = leaks ? splat(1.0) : over(absorbs, absorbs);
  }
  const auto first_trapped = [&]() -> std::optional<std::size_t> {
    for (std::size_t row = 0; row < loses.size(); ++row) {
      if (largest(times(equations.source[row], splat(1.0) - loses[row])) > 0) return row;
    }
    return std::nullopt;
  };
  if (first_trapped()) enclosure.spread(loses);
  return first_trapped();
}

void add(Rgb& total, const Channels& part) {
  total = bit_cast<Rgb>(bit_cast<Channels>(total) + part);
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
    if (const auto row = find_trapped_emitter(enclosure, current)) {
      throw InputError(fmt::format(
          "the light of face {} grows without end: it is shut in by faces of reflectance 1",
          solve::original_face(scene.mesh(), *row / sides)));
    }
  };
  const solve::Solution solution =
      solve::exchange(scene, options.exchange, equations, refuse_trapped_light);

  const std::size_t rows = scene.mesh().face_count() * sides;
  const std::vector<Rgb> dark(rows);
  const std::vector<double> zeros(rows);
  Radiosity light{sides == 2, dark, dark, zeros, zeros, {}, solution.report};
  LightBalance& balance = light.balance;
  for (std::size_t row = 0; row < solution.views.size(); ++row) {
    const double area = scene.areas()[row / sides];
    const Enclosure::View& view = solution.views[row];
    // In the dark, the solver's last error may have either sign.
    const Channels arriving = upper(solution.irradiance[row], Channels{});
    const Channels reflected = times(equations.reflectance[row], arriving);
    const Channels leaving = equations.source[row] + reflected;
    light.irradiance[row] = bit_cast<Rgb>(arriving);
    light.radiosity[row] = bit_cast<Rgb>(leaving);
    light.covered[row] = view.backs;
    light.escaped[row] = view.escaped;
    add(balance.emitted, equations.source[row] * area);
    add(balance.from_sky, equations.surroundings * (view.escaped * area));
    add(balance.absorbed, (arriving - reflected) * area);
    add(balance.escaped, leaving * (view.escaped * area));
    add(balance.on_backs, leaving * (view.backs * area));
  }
  return light;
}

Table radiosity_table(const Scene& scene, const Radiosity& light, GroupBy by) {
  const Surfaces surfaces(scene.mesh(), scene.areas(), by, light.two_sided);
  std::vector<Column> columns;
  const auto add_colour = [&](const std::string& name, const std::vector<Rgb>& colours) {
    for (std::size_t channel = 0; channel < 3; ++channel) {
      columns.push_back({name + '_' + "rgb"[channel], surfaces.mean(channel_of(colours, channel))});
    }
  };
  add_colour("irradiance", light.irradiance);
  add_colour("radiosity", light.radiosity);
  return surfaces.table(std::move(columns));
}

}  // namespace rayface
