#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rayface/exchange.hpp"
#include "rayface/scene.hpp"
#include "rayface/surfaces.hpp"
#include "rayface/table.hpp"

namespace rayface {

/// In W/(m² K⁴).
inline constexpr double kStefanBoltzmann = 5.670374419e-8;
/// In K.
inline constexpr double kMaxTemperature = 1e9;

/// What is known of one grey, diffuse surface: its temperature or its flux.
struct Condition {
  /// A name, a face's number, or `*` for all surfaces that have no condition of their own.
  std::string surface;
  double emissivity = 1;
  /// In K.
  std::optional<double> temperature{};
  /// The net W/m² that leave its open area: 0 for an insulated wall.
  std::optional<double> flux{};
};

/// Reads CSV with `surface,emissivity,temperature,flux`. Throws InputError, naming the file, the
/// line and the cause.
[[nodiscard]] std::vector<Condition> read_conditions(const std::filesystem::path& path);

struct ThermalOptions {
  /// What the conditions name. It is required if their names fit more than one kind.
  std::optional<GroupBy> by{};
  /// The mesh's unit of length, in metres.
  double unit = 1;
  /// The temperature in K of the black surroundings. It is required if any ray escapes.
  std::optional<double> ambient{};
  ExchangeOptions exchange{};
};

/// Columns with a row for each face, or for its front and then its back.
struct Heat {
  bool two_sided = false;
  /// In m², and only one for each face.
  std::vector<double> face_areas;
  /// In K.
  std::vector<double> temperature;
  /// The net W/m² and W that leave the row's open area.
  std::vector<double> flux, power;
  /// The share of the open part's view that is backs. No heat passes that way.
  std::vector<double> covered;
  /// The share of the row's view that is the surroundings.
  std::vector<double> escaped;
  /// The open rows with a given flux that are cut off from every fixed temperature, as in a cavity.
  /// Like buried rows, they have no flux, and the mean temperature of the rest of their surface.
  std::vector<std::uint32_t> cut_off;
  /// The net W that reach the surroundings: the sum of `power`.
  double to_ambient = 0;
  ExchangeReport report;
  /// In m², for each row.
  std::vector<double> open_areas{};
};

/// Solves for radiant heat, face by face. Throws InputError, with names, for a surface that is
/// unknown, repeated, missing or cut off from every fixed temperature, and for one that is to take
/// in more than reaches it. It does so too if the matrix does not fit the scene.
[[nodiscard]] Heat thermal(const Scene& scene, std::span<const Condition> conditions,
                           const ThermalOptions& options = {});

/// The columns of `rayface thermal`. The table borrows from the scene and the result.
[[nodiscard]] Table thermal_table(const Scene& scene, const Heat& heat, GroupBy by = GroupBy::face);

}  // namespace rayface
