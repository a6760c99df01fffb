#pragma once

#include <cstdlib>

namespace rayface::test {

/// Makes libFuzzer stop and keep the input unless `property` holds.
inline void require(bool property) {
  if (!property) std::abort();
}

}  // namespace rayface::test
