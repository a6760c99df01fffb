#pragma once

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <fstream>
#include <thread>

namespace rayface::bench {

/// Samples the process's resident memory every millisecond. The system's own record of the peak
/// cannot be reset everywhere.
class MemoryWatch {
 public:
  /// Stops watching, and returns the most bytes by which the process has grown.
  std::uint64_t finish() {
    sampler_.request_stop();
    sampler_.join();
    return std::max(peak_, resident_bytes()) - start_;
  }

 private:
  static std::uint64_t resident_bytes() {
    std::uint64_t size = 0;
    std::uint64_t pages = 0;
    std::ifstream("/proc/self/statm") >> size >> pages;
    return pages * ::sysconf(_SC_PAGESIZE);
  }

  /// What earlier scenes freed would otherwise be used again unseen.
  static std::uint64_t trimmed_bytes() {
    ::malloc_trim(0);
    return resident_bytes();
  }

  std::uint64_t start_ = trimmed_bytes();
  std::uint64_t peak_ = start_;
  std::jthread sampler_{[this](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      peak_ = std::max(peak_, resident_bytes());
    }
  }};
};

}  // namespace rayface::bench
