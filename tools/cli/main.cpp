#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <new>

#include "commands.hpp"
#include "log.hpp"
#include "rayface/error.hpp"
#include "rayface/output_file.hpp"

namespace rayface::cli {
namespace {

enum class ExitStatus { done = 0, failed = 1, bad_input = 2 };

/// If a standard stream is closed, an output file would get its number, and the messages meant for
/// it. Opened for reading, the stand-in refuses writes as the closed stream does.
void fill_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
  }
}

ExitStatus run(int argc, const char* const* argv) try {
  fill_closed_streams();
  log_to_stderr();
  const std::array commands{count_command(),   viewfactors_command(), radiosity_command(),
                            thermal_command(), sun_command(),         cast_command(),
                            check_command(),   devices_command()};
  if (Command* command = parse_command_line(commands, argc, argv)) command->run();
  return ExitStatus::done;
} catch (const ClosedPipeError&) {
  return ExitStatus::failed;
} catch (const InputError& error) {
  spdlog::error("{}", error.what());
  return ExitStatus::bad_input;
} catch (const std::bad_alloc&) {
  spdlog::error("out of memory");
  return ExitStatus::failed;
} catch (const std::exception& error) {
  spdlog::error("{}", error.what());
  return ExitStatus::failed;
}

}  // namespace
}  // namespace rayface::cli

int main(int argc, char** argv) {
  // A closed pipe and a limit on file size become errors of the write that meets them.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  const auto status = rayface::cli::run(argc, argv);

  // Skips static destructors: CUDA's are slow, and another thread may still be starting it.
  std::fflush(nullptr);
  std::quick_exit(static_cast<int>(status));
}
