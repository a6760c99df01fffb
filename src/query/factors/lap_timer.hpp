#pragma once

#include <chrono>
#include <utility>

namespace rayface::factors {

/// Tells the seconds since it was last asked.
class LapTimer {
 public:
  double lap() {
    const auto start = std::exchange(last_, std::chrono::steady_clock::now());
    return std::chrono::duration<double>(last_ - start).count();
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

}  // namespace rayface::factors
