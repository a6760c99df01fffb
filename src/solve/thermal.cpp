// A grey surface's net flux is emissivity * (σT⁴ - irradiance). With a temperature it emits and
// reflects as a lamp does. With a flux it gives back all that it gets, and that flux on top.
#include "rayface/thermal.hpp"

#include <cmath>
#include <numeric>

#include "backend/host_executor.hpp"
#include "backend/logger.hpp"
#include "rayface/error.hpp"
#include "solve/conditions.hpp"
#include "solve/exchange.hpp"
#include "solve/listing.hpp"

namespace rayface {
namespace {

using solve::Enclosure;
using solve::Equations;

double black_body(double temperature) {
  const double square = temperature * temperature;
  return kStefanBoltzmann * square * square;
}

/// A mean by weight, which is 0 until something has weight.
struct Mean {
  double sum = 0, weight = 0;

  void add(double value, double its_weight) {
    sum += value * its_weight;
    weight += its_weight;
  }
  [[nodiscard]] double value() const { return weight > 0 ? sum / weight : 0; }
};

class HeatProblem {
 public:
  HeatProblem(const Scene& scene, std::span<const Condition> conditions,
              const ThermalOptions& options)
      : scene_(scene),
        conditions_(conditions),
        options_(options),
        sides_(options.exchange.two_sided ? 2 : 1),
        rows_(solve::exchange_rows(scene.mesh(), options.exchange.two_sided)),
        open_areas_(scene.open_areas(options.exchange.two_sided)),
        condition_of_face_(
            solve::assign_conditions(scene, conditions, options.by, options.exchange.two_sided)),
        coldest_(find_coldest()) {}

  Heat solve() {
    warn_of_buried();
    Equations equations = given_equations();
    const solve::Solution solution = solve::exchange(
        scene_, options_.exchange, equations, [&](const Enclosure& enclosure, Equations& fitted) {
          require_ambient(enclosure);
          find_anchored(enclosure);
          fit(enclosure, fitted);
        });
    require_anchors(solution);
    return heat_of(equations, solution);
  }

 private:
  /// A face that needs no condition and has none counts as one more, insulated surface.
  [[nodiscard]] std::size_t surface_of(std::size_t row) const {
    return std::min<std::size_t>(condition_of_face_[row / sides_], conditions_.size());
  }
  [[nodiscard]] const Condition& condition_of(std::size_t row) const {
    return surface_of(row) < conditions_.size() ? conditions_[surface_of(row)] : insulated_;
  }

  /// The names of the surfaces that have a row of which `test` holds.
  template <class Test>
  [[nodiscard]] std::vector<std::string> surfaces_where(Test test) const {
    std::vector<std::string> names;
    std::vector<bool> listed(conditions_.size() + 1);
    for (std::size_t row = 0; row < rows_; ++row) {
      if (open_areas_[row] == 0 || listed[surface_of(row)] || !test(row)) continue;
      listed[surface_of(row)] = true;
      names.push_back(condition_of(row).surface);
    }
    return names;
  }

  /// A surface that is meant to give or take heat, and cannot, is likely a fault in the model.
  void warn_of_buried() const {
    std::vector<double> whole(conditions_.size() + 1);
    std::vector<double> open(whole.size());
    for (std::size_t row = 0; row < rows_; ++row) {
      whole[surface_of(row)] += scene_.areas()[row / sides_];
      open[surface_of(row)] += open_areas_[row];
    }
    std::vector<std::string> names;
    for (std::size_t i = 0; i < conditions_.size(); ++i) {
      const Condition& condition = conditions_[i];
      if (whole[i] > 0 && open[i] == 0 && condition.flux != 0.0) names.push_back(condition.surface);
    }
    if (names.empty()) return;
    logger()->warn("no heat leaves or reaches {}: {}", solve::listing(names), solve::kWhollyBuried);
  }

  /// Radiation is counted from that of the coldest temperature. Equal temperatures then exchange
  /// exactly nothing, and the residual is a share of what does flow.
  [[nodiscard]] double find_coldest() const {
    std::optional<double> coldest = options_.ambient;
    for (const Condition& condition : conditions_) {
      if (condition.temperature && (!coldest || condition.temperature < coldest))
        coldest = condition.temperature;
    }
    if (!coldest) refuse_floating(surfaces_where([](std::size_t) { return true; }));
    return black_body(*coldest);
  }

  [[noreturn]] static void refuse_floating(const std::vector<std::string>& surfaces) {
    throw InputError(fmt::format(
        "no radiation joins {} to a fixed temperature, so the temperature there is undetermined",
        solve::listing(surfaces)));
  }

  [[nodiscard]] Equations given_equations() const {
    Equations equations{std::vector<double>(rows_), std::vector<double>(rows_), {0.0}, false};
    if (options_.ambient) equations.surroundings[0] = black_body(*options_.ambient) - coldest_;
    for (std::size_t row = 0; row < rows_; ++row) set_as_given(equations, row);
    return equations;
  }

  void set_as_given(Equations& equations, std::size_t row) const {
    const auto& [surface, emissivity, temperature, flux] = condition_of(row);
    equations.source[row] =
        temperature ? emissivity * (black_body(*temperature) - coldest_) : *flux;
    equations.reflectance[row] = temperature ? 1 - emissivity : 1;
  }

  void require_ambient(const Enclosure& enclosure) const {
    if (options_.ambient) return;
    const auto open =
        surfaces_where([&](std::size_t row) { return enclosure.views[row].escaped > 0; });
    if (open.empty()) return;
    throw InputError(fmt::format(
        "rays escape from {}: give the temperature of the surroundings with --ambient K",
        solve::listing(open)));
  }

  void find_anchored(const Enclosure& enclosure) {
    std::vector<std::uint8_t> marks(rows_);
    for (std::size_t row = 0; row < rows_; ++row) {
      const Condition& condition = condition_of(row);
      const bool is_fixed = condition.temperature && condition.emissivity > 0;
      marks[row] = is_fixed || enclosure.views[row].escaped > 0 ? 1 : 0;
    }
    enclosure.mark_connected(marks);
    anchored_.assign(marks.begin(), marks.end());
    anchored_.resize(scene_.mesh().face_count() * sides_);
  }

  /// A surface's given flux leaves through the part of its open area that is not cut off, nor faces
  /// backs.
  void fit(const Enclosure& enclosure, Equations& equations) const {
    std::vector<Mean> active_share(conditions_.size() + 1);
    for (std::size_t row = 0; row < rows_; ++row) {
      const Enclosure::View& view = enclosure.views[row];
      const bool is_active = anchored_[row] && view.whole() > 0;
      active_share[surface_of(row)].add(is_active ? 1 - view.backs / view.whole() : 0,
                                        open_areas_[row]);
    }
    HostExecutor().for_each("fit equations", rows_, [&](std::size_t row) {
      set_as_given(equations, row);
      if (!anchored_[row]) {
        equations.source[row] = equations.reflectance[row] = 0;
      } else if (condition_of(row).flux) {
        equations.source[row] /= active_share[surface_of(row)].value();
      }
    });
  }

  /// An insulated part of a surface may be cut off, but not all of it.
  void require_anchors(const solve::Solution& solution) const {
    std::vector<bool> has_anchor(conditions_.size() + 1);
    for (std::size_t row = 0; row < rows_; ++row) {
      if (anchored_[row]) has_anchor[surface_of(row)] = true;
    }
    const auto floating = surfaces_where([&](std::size_t row) {
      const std::optional<double>& flux = condition_of(row).flux;
      if (anchored_[row] || !flux) return false;
      return !has_anchor[surface_of(row)] || (*flux != 0 && solution.views[row].backs == 0);
    });
    if (!floating.empty()) refuse_floating(floating);
  }

  [[nodiscard]] Heat heat_of(const Equations& equations, const solve::Solution& solution) const {
    const std::vector<double> zeros(anchored_.size());
    Heat heat{sides_ == 2, {}, zeros, zeros, zeros, zeros, zeros, {}, 0, solution.report};
    for (const double area : scene_.areas())
      heat.face_areas.push_back(area * options_.unit * options_.unit);
    for (const double area : open_areas_)
      heat.open_areas.push_back(area * options_.unit * options_.unit);
    for (std::size_t row = 0; row < rows_; ++row) {
      const double active = 1 - solution.views[row].backs;
      heat.covered[row] = solution.views[row].backs;
      heat.escaped[row] = solution.views[row].escaped;
      if (!anchored_[row] || open_areas_[row] == 0) continue;
      const double arriving = solution.irradiance[row];
      const double net = equations.source[row] - (1 - equations.reflectance[row]) * arriving;
      heat.flux[row] = net * active + 0.0;  // Never -0.
      heat.power[row] = heat.flux[row] * heat.open_areas[row];
      heat.temperature[row] = temperature_for(row, arriving, net);
    }
    heat.to_ambient = std::accumulate(heat.power.begin(), heat.power.end(), 0.0);
    fill_temperatures(heat);
    return heat;
  }

  [[nodiscard]] double temperature_for(std::size_t row, double arriving, double net) const {
    const Condition& condition = condition_of(row);
    if (condition.temperature) return *condition.temperature;
    const double emitted = coldest_ + arriving + (net == 0 ? 0 : net / condition.emissivity);
    if (emitted < 0 && net < 0) {
      throw InputError(fmt::format(
          "surface '{}' cannot take in {:g} W/m², which is more than reaches it even at 0 K",
          condition.surface, -*condition.flux));
    }
    return std::sqrt(std::sqrt(std::max(emitted, 0.0) / kStefanBoltzmann));
  }

  /// Gives a temperature to the rows that take no part: their own, their surface's or the scene's.
  void fill_temperatures(Heat& heat) const {
    std::vector<Mean> of_surface(conditions_.size() + 1);
    Mean of_scene;
    for (std::size_t row = 0; row < rows_; ++row) {
      if (!anchored_[row]) continue;
      of_surface[surface_of(row)].add(heat.temperature[row], open_areas_[row]);
      of_scene.add(heat.temperature[row], open_areas_[row]);
    }
    for (std::size_t row = 0; row < anchored_.size(); ++row) {
      if (anchored_[row] && open_areas_[row] > 0) continue;
      const Mean& mean =
          of_surface[surface_of(row)].weight > 0 ? of_surface[surface_of(row)] : of_scene;
      heat.temperature[row] = condition_of(row).temperature.value_or(mean.value());
      if (row < rows_ && open_areas_[row] > 0 && condition_of(row).flux)
        heat.cut_off.push_back(row);
    }
  }

  const Scene& scene_;
  std::span<const Condition> conditions_;
  const ThermalOptions& options_;
  Condition insulated_{.surface = "", .flux = 0};
  std::size_t sides_, rows_;
  std::span<const double> open_areas_;
  std::vector<std::uint32_t> condition_of_face_;
  /// In W/m².
  double coldest_;
  /// For each row, whether a chain of views joins it to a fixed temperature.
  std::vector<bool> anchored_;
};

}  // namespace

Heat thermal(const Scene& scene, std::span<const Condition> conditions,
             const ThermalOptions& options) {
  if (!(options.unit > 0 && std::isfinite(options.unit)))
    throw InputError("the unit must be a length above 0");
  if (options.ambient && !(*options.ambient >= 0 && *options.ambient <= kMaxTemperature)) {
    throw InputError(
        fmt::format("the ambient temperature must be from 0 to {:g} K", kMaxTemperature));
  }
  return HeatProblem(scene, conditions, options).solve();
}

Table thermal_table(const Scene& scene, const Heat& heat, GroupBy by) {
  const Surfaces surfaces(scene.mesh(), heat.face_areas, by, heat.two_sided, heat.open_areas);
  return surfaces.table({{"temperature", surfaces.mean(heat.temperature)},
                         {"flux", surfaces.mean(heat.flux)},
                         {"power", surfaces.sum(heat.power)}});
}

}  // namespace rayface
