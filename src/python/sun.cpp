#include "rayface/sun.hpp"

#include "rayface/parts.hpp"
#include "tables.hpp"
#include "times.hpp"

namespace rayface::python {
namespace {

using Directions = std::vector<SunDirection>;

void bind_place_and_time(nb::module_& module) {
  def_record<SkyPosition>(module, "SkyPosition", "A direction in the sky, in degrees.",
                          Member{"azimuth", &SkyPosition::azimuth, "Clockwise from north."},
                          Member{"altitude", &SkyPosition::altitude, "Above the horizon."})
      .def(nb::init<double, double>(), "azimuth"_a, "altitude"_a);

  def_record<Compass>(module, "Compass", "East is +x. North is +y if z is up, and -z if y is up.",
                      Member{"up", &Compass::up},
                      Member{"north", &Compass::north, "Turns north anticlockwise, in degrees."})
      .def(nb::init<Up, double>(), "up"_a, "north"_a = 0.0)
      .def("toward", &Compass::toward, "position"_a, "The unit vector that points there.")
      .def("position", &Compass::position, "toward"_a, "Where a vector points.");

  def_record<Place>(module, "Place", "In degrees north and east, with the air in hPa and Celsius.",
                    Member{"latitude", &Place::latitude}, Member{"longitude", &Place::longitude},
                    Member{"pressure", &Place::pressure},
                    Member{"temperature", &Place::temperature})
      .def(nb::init<double, double, double, double>(), "latitude"_a, "longitude"_a,
           "pressure"_a = Place{}.pressure, "temperature"_a = Place{}.temperature);

  using namespace std::chrono;
  def_record<Period>(
      module, "Period", "The same hours of each day from `first` to `last`, both included.",
      Member{"first", &Period::first}, Member{"last", &Period::last},
      Member{"start", &Period::start, "After midnight."}, Member{"end", &Period::end},
      Member{"step", &Period::step, "If None, 10 minutes for up to 31 days, and an hour for more."},
      Member{"time_zone", &Period::time_zone, "Ahead of UTC. If None, it follows the longitude."})
      .def(nb::init<year_month_day, year_month_day, seconds, seconds, std::optional<seconds>,
                    std::optional<minutes>>(),
           "first"_a, "last"_a, "start"_a = Period{}.start, "end"_a = Period{}.end,
           "step"_a = nb::none(), "time_zone"_a = nb::none());
}

void bind_directions(nb::module_& module) {
  def_record<SunDirection>(
      module, "SunDirection", "Where the sun stands, and for how long.",
      Member{"toward", &SunDirection::toward, "From the scene to the sun, of any length."},
      Member{"hours", &SunDirection::hours},
      Member{"weight", &SunDirection::weight, "Multiplies the exposure, such as W/m2."},
      Member{"time", &SunDirection::time, "On the period's clock, if it comes from one."})
      .def(nb::init<Point, double, double>(), "toward"_a, "hours"_a = 1.0, "weight"_a = 1.0);

  module.def("sun_position", &sun_position, "place"_a, "time"_a,
             "Where the sun is seen at a datetime, which must have a time zone.");
  module.def("sun_path", releasing(&sun_path), "place"_a, "period"_a, "compass"_a,

             "The sun in the middle of each step of a period in which it is up.");
  module.def("read_sun_directions", releasing(&read_sun_directions), "path"_a, "compass"_a,

             "Reads CSV with `x,y,z` or `azimuth,altitude`, and optionally `hours` and `weight`.");
  module.def(
      "sun_path_table",
      [](const Directions& path, const Compass& compass) {
        return to_columns(sun_path_table(path, compass));
      },
      "directions"_a, "compass"_a, "The directions as columns, with their angles.");
}

/// Shows a row-major member as a matrix.
template <class T>
void def_matrix(nb::class_<Sunlight>& type, const char* name, std::vector<T> Sunlight::*member,
                const char* doc) {
  const auto view = [member](const Sunlight& light) {
    const std::size_t rows = light.sun_hours.size();
    const std::vector<T>& values = light.*member;
    return nb::ndarray<nb::numpy, const T>(values.data(),
                                           {rows, rows == 0 ? 0 : values.size() / rows});
  };
  type.def_prop_ro(name, view, doc);
}

void bind_sunlight(nb::module_& module) {
  auto type = def_record<Sunlight>(
      module, "Sunlight",
      "Columns with a row for each face or side. Those not asked for are empty.",
      Member{"two_sided", &Sunlight::two_sided},
      Member{"daylight_hours", &Sunlight::daylight_hours},
      Member{"sun_hours", &Sunlight::sun_hours, "The sum of hours x the share that is lit."},
      Member{"sunlit", &Sunlight::sunlit, "The mean share that is lit by day."},
      Member{"exposure", &Sunlight::exposure, "The sum of hours x weight x share x cosine."},
      Member{"sky_view", &Sunlight::sky_view}, Member{"ground_view", &Sunlight::ground_view},
      Member{"sky_patches", &Sunlight::sky_patches},
      Member{"sunlit_by_direction", &Sunlight::sunlit_by_direction},
      Member{"exposure_by_direction", &Sunlight::exposure_by_direction},
      Member{"faces", &Sunlight::faces}, Member{"rays", &Sunlight::rays},
      Member{"launch_stats", &Sunlight::launch_stats});
  def_matrix(type, "sky_patches", &Sunlight::sky_patches,
             "Rows x 145 view factors to Tregenza's patches.");
  def_matrix(type, "sunlit_by_direction", &Sunlight::sunlit_by_direction, "Rows x directions.");
  def_matrix(type, "exposure_by_direction", &Sunlight::exposure_by_direction, "Rows x directions.");

  module.def("merge", releasing(nb::overload_cast<std::vector<Sunlight>>(&merge)), "parts"_a,

             "Puts the rows of all parts in the order of their faces.");
  def_table<Sunlight>(module, "sun_table", sun_table, "light", "The columns of `rayface sun`.");
  def_table<Sunlight>(module, "per_direction_table", per_direction_table, "light",
                      "A row for each surface and each direction from which it has sun.");
}

Sunlight find_sunlight(const SunOptions& options, const SharedScene& scene,
                       const std::variant<Directions, std::vector<Point>>& given,
                       const Compass& compass) {
  Directions directions;
  std::visit(
      [&](const auto& all) {
        for (const auto& one : all) directions.push_back({one});
      },
      given);
  return scene.query([&] { return sun(scene, directions, compass, options); });
}

}  // namespace

void bind_sun(nb::module_& module) {
  bind_place_and_time(module);
  bind_directions(module);
  bind_sunlight(module);
  def_with_options(module, "sun", &find_sunlight, R"(
Finds how much of each face the sun reaches.

`directions` come from `sun_path`, or are (n, 3) vectors toward the sun that stand for an hour each.
Each face shoots `rays` in each direction, and `sky_rays` for its sky and ground views.
`sky_patches` and `per_direction` fill the matrices of the result.)",
                   std::tuple("scene"_a, "directions"_a, "compass"_a),
                   Member{"rays", &SunOptions::rays}, Member{"sky_rays", &SunOptions::sky_rays},
                   Member{"seed", &SunOptions::seed}, Member{"two_sided", &SunOptions::two_sided},
                   Member{"sky_patches", &SunOptions::sky_patches},
                   Member{"per_direction", &SunOptions::per_direction},
                   Member{"faces", &SunOptions::faces}, Member{"progress", &SunOptions::progress});
}

}  // namespace rayface::python
