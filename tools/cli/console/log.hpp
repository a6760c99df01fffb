#pragma once

#include <string>

namespace rayface::cli {

enum class Verbosity { quiet, normal, verbose };

/// Sends the program's and the library's spdlog messages to standard error, one line each.
void log_to_stderr();

void set_verbosity(Verbosity verbosity);

enum class ExitStatus { failed = 1, bad_input = 2 };

/// How a run ends that has not done its job.
struct Failure {
  ExitStatus status;
  /// Empty if there is nothing to say.
  std::string message;
};

void log_failure(const Failure& failure);

}  // namespace rayface::cli
