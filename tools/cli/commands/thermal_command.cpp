#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "commands/commands.hpp"
#include "commands/hints.hpp"
#include "commands/solver.hpp"
#include "console/wording.hpp"
#include "rayface/thermal.hpp"
#include "session/pictures.hpp"

namespace rayface::cli {
namespace {

/// So that a wrong unit shows.
void log_size(const Mesh& mesh, double unit) {
  Point size{};
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    const auto coordinate = [&](std::uint32_t corner) { return mesh.vertices[corner][axis]; };
    const auto [low, high] = std::ranges::minmax(mesh.corners, {}, coordinate);
    size[axis] = (coordinate(high) - coordinate(low)) * unit;
  }
  spdlog::info("The scene's size is {:.4g} m; if not, set --unit", fmt::join(size, " x "));
}

void summarise(const Heat& heat, bool has_ambient) {
  double given = 0;
  double taken = 0;
  for (const double power : heat.power) (power > 0 ? given : taken) += std::abs(power);
  const auto [coldest, hottest] = std::ranges::minmax(heat.temperature);
  spdlog::info("Temperatures run from {:.6g} to {:.6g} K", coldest, hottest);
  spdlog::info("Net power: {:.7g} W leave faces and {:.7g} W enter faces; {}", given, taken,
               has_ambient ? fmt::format("{:.7g} W go to the surroundings", heat.to_ambient)
                           : fmt::format("the sum is {:.2g} W", heat.to_ambient));
  if (heat.cut_off.empty()) return;
  spdlog::info("Hidden from all heat, and given the mean temperature of their surface: {}",
               counted(heat.cut_off.size(), heat.two_sided ? "side" : "face"));
}

class ThermalCommand : public Command {
 public:
  [[nodiscard]] Usage usage() const override {
    return {"thermal",
            "Solve for radiant heat between grey surfaces",
            {"count room.obj --by material --rays 1   # lists the surfaces' names",
             "thermal room.obj --conditions room.csv --by material",
             "thermal room.obj --conditions room.csv --max-edge 0.1 -o room.png"}};
  }

  void add_options(Parser& parser) override {
    common_.add_to(parser);
    parser.path("--conditions", conditions_file_,
                "Required: CSV with surface,emissivity,temperature,flux, in K or net W/m². "
                "A row '*,,,0' insulates all other surfaces");
    parser.require("--conditions");
    parser.choice("--unit", options_.unit,
                  {{"m", 1},
                   {"cm", 0.01},
                   {"mm", 0.001},
                   {"um", 1e-6},
                   {"km", 1000},
                   {"in", 0.0254},
                   {"ft", 0.3048}},
                  "The mesh's unit of length");
    parser.real("--ambient", "KELVIN", options_.ambient, 0, kMaxTemperature,
                "The temperature of the surroundings; required if rays escape");
    solver_.add_options(parser);
    pictures_.add_options(parser);
  }

  void run(Ranks& ranks) override {
    options_.by = common_.by;
    Session session(common_, ranks);
    session.outputs().spare(conditions_file_);
    const std::vector<Condition> conditions = read_conditions(conditions_file_);
    const Scene scene = solver_.prepare(session);

    Heat heat;
    solver_.solve(session, [&](const ExchangeOptions& exchange) {
      options_.exchange = exchange;
      heat = thermal(scene, conditions, options_);
      return heat.report;
    });

    session.write([&] {
      return pictures_.result(scene, [&](GroupBy by) { return thermal_table(scene, heat, by); });
    });
    solver_.report(session);
    log_size(scene.mesh(), options_.unit);
    summarise(heat, options_.ambient.has_value());
    hint_from(scene, heat.covered, heat.escaped).log();
  }

 private:
  CommonOptions common_{{.formats = Pictures::formats(), .patches = true}};
  Solver solver_{common_};
  Pictures pictures_{common_,
                     {{"temperature", "K"}, {"flux", "W/m²"}, {"power", "W"}, {"open_area", "m²"}}};
  std::filesystem::path conditions_file_;
  ThermalOptions options_;
};

}  // namespace

std::unique_ptr<Command> thermal_command() { return std::make_unique<ThermalCommand>(); }

}  // namespace rayface::cli
