#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "common_options.hpp"
#include "outputs.hpp"
#include "rayface/count.hpp"
#include "rayface/write.hpp"
#include "stopwatch.hpp"

namespace rayface::cli {

/// The steps that the commands share, in order: open the outputs, prepare the scene, trace, write,
/// report. It times each.
class Session {
 public:
  /// Opens the outputs. The options must outlive the session.
  explicit Session(const CommonOptions& options);

  [[nodiscard]] Outputs& outputs() { return outputs_; }

  /// Reads the scene while CUDA starts, if it will be wanted, and prepares it.
  [[nodiscard]] Scene prepare();

  /// Runs `query`, which is handed the progress bar's callback.
  void trace(const std::function<void(const Progress&)>& query);

  /// Makes the result, writes it, and puts all results in place.
  void write(const std::function<Table()>& make_table);

  /// Writes `--stats`, and logs what was traced, where and how fast.
  void report(std::uint64_t rays, const LaunchStats& launch_stats);

 private:
  /// Runs `step` as the phase of that name, and returns the seconds that it took.
  double timed(const std::string& phase, const std::function<void()>& step);

  Stopwatch since_start_;
  const CommonOptions* options_;
  Outputs outputs_;
  RunStats stats_;
  double trace_seconds_ = 0;
};

}  // namespace rayface::cli
