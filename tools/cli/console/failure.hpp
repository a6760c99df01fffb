#pragma once

#include <string>

namespace rayface::cli {

enum class ExitStatus { failed = 1, bad_input = 2 };

/// How a run ends that has not done its job.
struct Failure {
  ExitStatus status;
  /// Empty if there is nothing to say.
  std::string message;
};

}  // namespace rayface::cli
