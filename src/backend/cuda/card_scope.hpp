#pragma once

#include <cuda.h>

#include "rayface/devices.hpp"

namespace rayface {

/// Starts CUDA on a card, and returns the context that the runtime uses there.
[[nodiscard]] CUcontext context_of(const Device& device);

/// Makes a card the calling thread's current one, for as long as it lives. `cudaSetDevice` would
/// not do: going back to a device that the caller has never used would start CUDA there.
class CardScope {
 public:
  /// The context comes from `context_of`.
  explicit CardScope(CUcontext context) noexcept;
  CardScope(const CardScope&) = delete;
  CardScope& operator=(const CardScope&) = delete;
  ~CardScope();

 private:
  /// False only while the process exits, when the driver has shut down.
  bool pushed_;
};

}  // namespace rayface
