#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "commands.hpp"
#include "hints.hpp"
#include "pictures.hpp"
#include "rayface/thermal.hpp"
#include "solver_options.hpp"
#include "wording.hpp"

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
  [[nodiscard]] std::string name() const override { return "thermal"; }
  [[nodiscard]] std::string description() const override {
    return "Solve for radiant heat between grey surfaces";
  }

  void add_options(Parser& parser) override {
    add_common_options(parser, common_);
    parser.path("--conditions", conditions_file_,
                "Required: CSV with surface,emissivity,temperature,flux, in K or net W/m²");
    parser.choice("--unit", options_.unit,
                  {{"m", 1},
                   {"cm", 0.01},
                   {"mm", 0.001},
                   {"um", 1e-6},
                   {"km", 1000},
                   {"in", 0.0254},
                   {"ft", 0.3048}},
                  "The mesh's unit of length");
    parser.real("--ambient", ambient_, 0, kMaxTemperature,
                "The temperature of the surroundings in K; required if rays escape");
    solver_.add_options(parser);
    pictures_.add_options(parser);
  }

  void run() override {
    if (conditions_file_.empty())
      throw InputError("--conditions is required (see 'rayface thermal --help')");
    options_.by = common_.by.value_or(GroupBy::face);
    if (ambient_ >= 0) options_.ambient = ambient_;
    Session session(common_);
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
      return pictures_.result(
          scene, thermal_table(scene, heat, options_.by),
          pictures_.wanted() ? thermal_table(scene, heat, GroupBy::patch) : Table());
    });
    solver_.report(session);
    log_size(scene.mesh(), options_.unit);
    summarise(heat, options_.ambient.has_value());
    hint_from(scene, heat.covered, heat.escaped).log();
  }

 private:
  CommonOptions common_;
  SolverOptions solver_{common_};
  Pictures pictures_{common_, {{"temperature", "K"}, {"flux", "W/m²"}, {"power", "W"}}};
  std::filesystem::path conditions_file_;
  double ambient_ = -1;
  ThermalOptions options_;
};

}  // namespace

std::unique_ptr<Command> thermal_command() { return std::make_unique<ThermalCommand>(); }

}  // namespace rayface::cli
