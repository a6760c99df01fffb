// The exchange of diffuse radiation, whether light or heat. Each row obeys
//
//   radiosity = source + reflectance * irradiance
//
// and its irradiance is the mean radiosity of what it sees.
#pragma once

#include <vector>

#include "solve/channels.hpp"

namespace rayface::solve {

struct Equations {
  std::vector<Channels> source, reflectance;
  /// The radiosity of all that lies beyond the mesh.
  Channels surroundings{};
  /// If not, the part of a row that sees backs takes no part, and irradiance is that of the rest.
  bool backs_are_black = true;
};

}  // namespace rayface::solve
