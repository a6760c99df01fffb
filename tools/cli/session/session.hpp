#pragma once

#include <tbb/global_control.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include <spdlog/common.h>  // stopwatch.h lacks an include of its own.
#include <spdlog/stopwatch.h>
#include "ranks/ranks.hpp"
#include "rayface/devices.hpp"
#include "rayface/write.hpp"
#include "session/common_options.hpp"
#include "session/outputs.hpp"

namespace rayface::cli {

/// The steps that the commands share, in order: open the outputs, prepare the scene, trace, write,
/// report. It times each.
class Session {
 public:
  /// Opens the outputs. The options and the ranks must outlive the session.
  Session(const CommonOptions& options, Ranks& ranks);

  [[nodiscard]] Outputs& outputs() { return outputs_; }

  /// Reads the scene while CUDA starts, if it will be wanted, and prepares it for about
  /// `rays` rays from each side that shoots. `rehearse` is as `start_device` takes it.
  [[nodiscard]] Scene prepare(std::uint64_t rays, const Rehearsal& rehearse = {});
  /// The same, where the rays for each face depend on the number of faces.
  [[nodiscard]] Scene prepare(const std::function<std::uint64_t(std::uint64_t faces)>& rays_for,
                              const Rehearsal& rehearse);

  /// Runs `query`, which is handed the progress bar's callback.
  void trace(const std::function<void(const Progress&)>& query);
  /// Reports some of the query's seconds, in which it traced nothing, as a phase of their own.
  void split_from_trace(const std::string& phase, double seconds);

  /// Makes the result, writes it, and puts all results in place.
  void write(const std::function<Result()>& make_result);

  /// Writes `--stats`, and logs what was traced, where and how fast.
  void report(std::uint64_t rays, const LaunchStats& launch_stats);

  /// Runs `step` as the phase of that name.
  void timed(const std::string& phase, const std::function<void()>& step);

 private:
  void add_seconds(const std::string& phase, double seconds);

  spdlog::stopwatch since_start_;
  const CommonOptions* options_;
  Ranks* ranks_;
  /// Holds `--threads` over the calls that take no number of their own.
  std::optional<tbb::global_control> thread_limit_;
  Outputs outputs_;
  RunStats stats_;
  /// Where tracing is among the phases.
  std::size_t trace_phase_ = 0;
};

}  // namespace rayface::cli
