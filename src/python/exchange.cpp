#include "rayface/patches.hpp"
#include "rayface/radiosity.hpp"
#include "rayface/thermal.hpp"
#include "tables.hpp"

namespace rayface::python {
namespace {

// In Python the options of the exchange stand beside the others, and own their arrays.
struct LightKeywords : ExchangeOptions {
  Rgb sky{};
  std::optional<std::vector<Rgb>> reflectance, emission;
};
struct HeatKeywords : ExchangeOptions, ThermalOptions {};

/// Binds a solver, with the keywords that both share after its own.
template <class Call, class Names, class... Members>
void def_solver(nb::module_& module, const char* name, Call call, const std::string& doc,
                Names names, Members... own) {
  const std::string whole_doc = doc + R"(

Each face shoots about `rays`, or enough for `tolerance`; if both are 0, a number that suits the
scene. A `matrix` from `view_factors`, by face, takes the place of any rays.)";
  using Options = ExchangeOptions;
  def_with_options(module, name, call, whole_doc.c_str(), names, own...,
                   Member{"two_sided", &Options::two_sided}, Member{"rays", &Options::rays},
                   Member{"tolerance", &Options::tolerance}, Member{"seed", &Options::seed},
                   Member{"matrix", &Options::matrix}, Member{"residual", &Options::residual},
                   Member{"progress", &Options::progress});
}

Radiosity solve_light(const LightKeywords& given, const SharedScene& scene) {
  RadiosityOptions options{.sky = given.sky, .exchange = given};
  if (given.reflectance) options.reflectance = *given.reflectance;
  if (given.emission) options.emission = *given.emission;
  return scene.query([&] { return radiosity(scene, options); });
}

Heat solve_heat(const HeatKeywords& given, const SharedScene& scene,
                const std::variant<std::vector<Condition>, Path>& source) {
  const Path* path = std::get_if<Path>(&source);
  const auto conditions = path ? releasing(&read_conditions)(*path) : std::get<0>(source);
  ThermalOptions options = given;
  options.exchange = given;
  return scene.query([&] { return thermal(scene, conditions, options); });
}

void bind_light(nb::module_& module) {
  def_record<LightBalance>(
      module, "LightBalance", "Radiosity times open area. The first two add up to the other three.",
      Member{"emitted", &LightBalance::emitted}, Member{"from_sky", &LightBalance::from_sky},
      Member{"absorbed", &LightBalance::absorbed}, Member{"escaped", &LightBalance::escaped},
      Member{"on_backs", &LightBalance::on_backs});
  def_record<Radiosity>(
      module, "Radiosity", "Columns with a row for each face or side, in the unit of `Ke`.",
      Member{"two_sided", &Radiosity::two_sided},
      Member{"irradiance", &Radiosity::irradiance, "RGB, of shape (rows, 3)."},
      Member{"radiosity", &Radiosity::radiosity, "RGB, of shape (rows, 3)."},
      Member{"covered", &Radiosity::covered, "The share of the row's view that is backs."},
      Member{"escaped", &Radiosity::escaped, "The share of the row's view that is sky."},
      Member{"balance", &Radiosity::balance}, Member{"report", &Radiosity::report});

  def_solver(module, "radiosity", &solve_light, R"(
Solves for diffuse light.

`reflectance` and `emission`, of shape (faces, 3), take the place of the materials' `Kd` and `Ke`.
`sky` is the irradiance of a face that sees nothing else.)",
             std::tuple("scene"_a), Member{"sky", &LightKeywords::sky},
             Member{"reflectance", &LightKeywords::reflectance},
             Member{"emission", &LightKeywords::emission});
  def_table<Radiosity>(module, "radiosity_table", radiosity_table, "light",
                       "The columns of `rayface radiosity`, as means by open area.");
}

void bind_heat(nb::module_& module) {
  using Maybe = std::optional<double>;
  def_record<Condition>(
      module, "Condition", "What is known of a surface: a temperature or a flux.",
      Member{"surface", &Condition::surface, "A name, a face's number, or `*` for all others."},
      Member{"emissivity", &Condition::emissivity},
      Member{"temperature", &Condition::temperature, "In K."},
      Member{"flux", &Condition::flux, "The net W/m2 that leave it."})
      .def(nb::init<std::string, double, Maybe, Maybe>(), "surface"_a, "emissivity"_a = 1.0,
           nb::kw_only(), "temperature"_a = nb::none(), "flux"_a = nb::none());
  module.def("read_conditions", releasing(&read_conditions), "path"_a,
             "Reads CSV with `surface,emissivity,temperature,flux`.");

  def_record<Heat>(
      module, "Heat", "Columns with a row for each face or side.",
      Member{"two_sided", &Heat::two_sided},
      Member{"face_areas", &Heat::face_areas, "In m2, and only one for each face."},
      Member{"open_areas", &Heat::open_areas, "In m2, for each row."},
      Member{"temperature", &Heat::temperature, "In K."},
      Member{"flux", &Heat::flux, "The net W/m2 that leave the row's open area."},
      Member{"power", &Heat::power, "The net W that leave the row."},
      Member{"covered", &Heat::covered, "The share of the row's view that is backs."},
      Member{"escaped", &Heat::escaped, "The share of the row's view that is the surroundings."},
      Member{"cut_off", &Heat::cut_off, "The rows that no fixed temperature reaches."},
      Member{"to_ambient", &Heat::to_ambient, "The net W that reach the surroundings."},
      Member{"report", &Heat::report});

  def_solver(module, "thermal", &solve_heat, R"(
Solves for radiant heat between grey, diffuse surfaces.

`conditions` may be a CSV file. `by` says what they name, if their names fit more than one kind.
`unit` is the mesh's unit of length, in metres. `ambient` is the temperature of the surroundings
in K, and is required if any ray escapes.)",
             std::tuple("scene"_a, "conditions"_a), Member{"by", &ThermalOptions::by},
             Member{"unit", &ThermalOptions::unit}, Member{"ambient", &ThermalOptions::ambient});
  def_table<Heat>(module, "thermal_table", thermal_table, "heat",
                  "The columns of `rayface thermal`.");
}

}  // namespace

void bind_exchange(nb::module_& module) {
  using Report = ExchangeReport;
  def_record<Report>(module, "ExchangeReport", "How a solution was reached.",
                     Member{"entries", &Report::entries, "The view factors that are not 0."},
                     Member{"steps", &Report::steps}, Member{"residual", &Report::residual},
                     Member{"rays", &Report::rays}, Member{"launch_stats", &Report::launch_stats},
                     Member{"solve_seconds", &Report::solve_seconds});
  bind_light(module);
  bind_heat(module);
  module.def("subdivide", releasing(&subdivide), "mesh"_a, "max_edge"_a, "flip"_a = false,
             "Cuts faces into patches with no edge longer than `max_edge`. `flip` is the scene's.");
}

}  // namespace rayface::python
