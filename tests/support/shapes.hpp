#pragma once

#include "shapes/shapes.hpp"

namespace rayface::test {

using namespace shapes;

}  // namespace rayface::test
