#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "commands/commands.hpp"
#include "commands/hints.hpp"
#include "commands/solver.hpp"
#include "rayface/radiosity.hpp"
#include "session/pictures.hpp"

namespace rayface::cli {
namespace {

Rgb parse_sky(const std::string& text) {
  const std::vector<double> values = parse_reals("--sky", text);
  if ((values.size() != 1 && values.size() != 3) || std::ranges::min(values) < 0) {
    throw InputError(fmt::format("--sky: '{}' is not R,G,B or one value, from 0 up", text));
  }
  return {values.front(), values[values.size() / 2], values.back()};
}

void summarise(const LightBalance& balance) {
  const auto line = [](const char* what, const Rgb& power) {
    spdlog::info("  {:<20}{:>14.7g}", what, fmt::join(power, ""));
  };
  Rgb absorbed = balance.absorbed;
  for (std::size_t i = 0; i < absorbed.size(); ++i) absorbed[i] += balance.on_backs[i];

  spdlog::info("{:<22}{:>14}{:>14}{:>14}", "Energy balance", "red", "green", "blue");
  line("emitted", balance.emitted);
  if (balance.from_sky != Rgb{}) line("from the sky", balance.from_sky);
  line("absorbed", absorbed);
  if (balance.on_backs != Rgb{}) line("  of that, by backs", balance.on_backs);
  line("escaped", balance.escaped);
}

class RadiosityCommand : public Command {
 public:
  [[nodiscard]] Usage usage() const override {
    return {"radiosity",
            "Solve for diffuse light, from the materials' Kd and Ke",
            {"radiosity room.obj --max-edge 0.1 -o room.png",
             "radiosity house.obj --sky 1 --by material"}};
  }

  void add_options(Parser& parser) override {
    constexpr double kMostStops = 64;
    common_.add_to(parser);
    parser.text("--sky", "R,G,B", "Light the scene from all around, with this irradiance",
                [this](const std::string& text) { options_.sky = parse_sky(text); });
    solver_.add_options(parser);
    pictures_.add_options(parser);
    parser.real("--exposure", "STOPS", pictures_.options.exposure, -kMostStops, kMostStops,
                "Stops to add to the brightness of a picture");
  }

  void run(Ranks& ranks) override {
    Session session(common_, ranks);
    const Scene scene = solver_.prepare(session);

    Radiosity light;
    solver_.solve(session, [&](const ExchangeOptions& exchange) {
      options_.exchange = exchange;
      light = radiosity(scene, options_);
      return light.report;
    });
    if (light.balance.emitted == Rgb{} && light.balance.from_sky == Rgb{}) {
      spdlog::warn("no face sees the sky, so the scene is dark");
    }

    pictures_.options.sky = options_.sky;
    session.write([&] {
      return pictures_.result(scene, [&](GroupBy by) { return radiosity_table(scene, light, by); });
    });
    solver_.report(session);
    summarise(light.balance);
    hint_from(scene, light.covered, light.escaped).log();
  }

 private:
  CommonOptions common_{{.formats = Pictures::formats(), .patches = true}};
  Solver solver_{common_};
  Pictures pictures_{common_,
                     {{"radiosity"},
                      {"irradiance"},
                      {"irradiance_r"},
                      {"irradiance_g"},
                      {"irradiance_b"},
                      {"open_area"}}};
  RadiosityOptions options_;
};

}  // namespace

std::unique_ptr<Command> radiosity_command() { return std::make_unique<RadiosityCommand>(); }

}  // namespace rayface::cli
