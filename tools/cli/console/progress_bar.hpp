#pragma once

#include <cstdint>

#include <spdlog/common.h>  // stopwatch.h lacks an include of its own.
#include <spdlog/stopwatch.h>

namespace rayface::cli {

/// Shows on standard error how far a job is and how long it has left, if that is a terminal and
/// the job takes long enough to wait for. It leaves no trace.
class ProgressBar {
 public:
  /// What a message must start with while a bar is on the screen.
  static constexpr const char* kEraseLine = "\r\x1b[K";
  [[nodiscard]] static bool on_screen();

  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void update(std::uint64_t done, std::uint64_t total) const;

 private:
  bool wanted_;
  spdlog::stopwatch stopwatch_;
};

}  // namespace rayface::cli
