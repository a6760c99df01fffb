// The exchange of diffuse radiation, whether light or heat. In each channel, each row obeys
//
//   radiosity = source + reflectance * irradiance
//
// and its irradiance is the mean radiosity of what it sees.
#pragma once

#include <vector>

namespace rayface::solve {

struct Equations {
  /// The channels of the first row, then those of the next, and so on.
  std::vector<double> source, reflectance;
  /// For each channel, the radiosity of all that lies beyond the mesh.
  std::vector<double> surroundings;
  /// If not, the part of a row that sees backs takes no part, and irradiance is that of the rest.
  bool backs_are_black = true;

  [[nodiscard]] std::size_t channels() const { return surroundings.size(); }
};

}  // namespace rayface::solve
