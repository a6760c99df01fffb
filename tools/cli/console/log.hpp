#pragma once

namespace rayface::cli {

enum class Verbosity { quiet, normal, verbose };

/// Sends the program's and the library's spdlog messages to standard error, one line each.
void log_to_stderr();

void set_verbosity(Verbosity verbosity);

}  // namespace rayface::cli
