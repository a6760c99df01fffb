#pragma once

#include "rayface/error.hpp"

namespace rayface {

/// There is no card to be seen, as on most machines, rather than one that fails.
class NoCardError : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

}  // namespace rayface
