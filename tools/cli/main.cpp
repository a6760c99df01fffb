#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <new>
#include <optional>
#include <vector>

#include "commands/commands.hpp"
#include "console/log.hpp"
#include "ranks/ranks.hpp"
#include "rayface/error.hpp"
#include "rayface/output_file.hpp"

namespace rayface::cli {
namespace {

/// If a standard stream is closed, an output file would get its number, and the messages meant for
/// it. Opened for reading, the stand-in refuses writes as the closed stream does.
void fill_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
  }
}

void run_command(Ranks& ranks, int argc, const char* const* argv) {
  const std::array commands{count_command(),   viewfactors_command(), radiosity_command(),
                            thermal_command(), sun_command(),         cast_command(),
                            check_command(),   devices_command()};
  std::vector<Subcommand> syntax;
  syntax.reserve(commands.size());
  for (const auto& command : commands) {
    syntax.push_back({command->usage(), std::bind_front(&Command::add_options, command.get())});
  }
  if (const auto chosen = parse_command_line(syntax, argc, argv)) {
    if (!commands[*chosen]->shares_faces()) ranks.work_alone(syntax[*chosen].usage.name);
    commands[*chosen]->run(ranks);
  }
  // Results go through OutputFile, but the help and the list of devices come this way.
  if ((std::fflush(stdout) != 0 || std::ferror(stdout) != 0) && errno != EPIPE) {
    throw OutputError("standard output cannot be written");
  }
}

std::optional<Failure> run(Ranks& ranks, int argc, const char* const* argv) try {
  fill_closed_streams();
  log_to_stderr();
  ranks.join({argv + 1, argv + argc});
  ranks.is_first() ? run_command(ranks, argc, argv) : ranks.serve();
  ranks.finish();
  return std::nullopt;
} catch (const ClosedPipeError&) {
  return Failure{ExitStatus::failed, ""};
} catch (const InputError& error) {
  return Failure{ExitStatus::bad_input, error.what()};
} catch (const std::bad_alloc&) {
  return Failure{ExitStatus::failed,
                 "out of memory; use fewer faces or rays, or give the process more memory"};
} catch (const std::exception& error) {
  return Failure{ExitStatus::failed, error.what()};
}

}  // namespace
}  // namespace rayface::cli

int main(int argc, char** argv) {
  // A closed pipe and a limit on file size become errors of the write that meets them.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  rayface::cli::Ranks ranks;
  const auto failure = rayface::cli::run(ranks, argc, argv);
  if (failure) ranks.fail(*failure);

  // MPICH signs off in an exit handler. Without that, its launcher kills the ranks that are left.
  if (!failure && ranks.uses_mpi()) return EXIT_SUCCESS;

  // Skips static destructors: CUDA's are slow, and another thread may still be starting it.
  std::fflush(nullptr);
  std::quick_exit(failure ? static_cast<int>(failure->status) : EXIT_SUCCESS);
}
