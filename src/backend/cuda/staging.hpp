// The driver copies ordinary host memory through a pinned buffer of its own, on one thread, at a
// fraction of the bus's speed. This does the same on all threads.
#pragma once

#include <atomic>
#include <cstddef>

#include "backend/cuda/launcher.hpp"

namespace rayface {

/// Pinned memory for a scene's large copies. Any thread may use it.
class Staging {
 public:
  /// Makes a copy, if it is a large one between a card and ordinary host memory and no other is
  /// under way. Returns whether it did.
  [[nodiscard]] bool try_copy(Launcher& launcher, const void* from, std::size_t bytes, void* to);

 private:
  /// Pins the memory once enough has been copied to repay that, and returns whether it is there.
  bool pin_for(std::size_t bytes);

  std::atomic_flag in_use_;
  std::size_t bytes_seen_ = 0;
  Owned<void*, cudaFreeHost> pinned_;
};

}  // namespace rayface
