#include "rayface/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>

#include <optional>
#include <string>

#include "io/write/temporary_file.hpp"

namespace rayface {
namespace {

namespace fs = std::filesystem;

/// Runs `step`, and turns what the system reports into an error that names the file.
template <typename Step>
void naming_errors(const fs::path& path, Step step) {
  try {
    step();
  } catch (const std::system_error& error) {
    const auto message = fmt::format("{}: cannot write: {}", path.string(), error.code().message());
    if (error.code() == std::errc::broken_pipe) throw ClosedPipeError(message);
    throw OutputError(message);
  }
}

/// Whether this is one of the links that /dev/stdout and /dev/fd/N stand for.
bool is_own_descriptor(const fs::path& link) {
  std::error_code no_proc;
  return fs::canonical(link.parent_path()) == fs::canonical("/proc/self/fd", no_proc);
}

/// Where a path leads, even if nothing is there yet. It stops at a descriptor of this process.
fs::path follow_links(fs::path path) {
  while (fs::is_symlink(path) && !is_own_descriptor(path)) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

/// A copy of the descriptor keeps its position, which opening its path again would lose.
Descriptor share_descriptor(const fs::path& link) {
  Descriptor shared(::fcntl(std::stoi(link.filename()), F_DUPFD_CLOEXEC, 0));
  if ((checked(::fcntl(shared.get(), F_GETFL)) & O_ACCMODE) == O_RDONLY) {
    throw std::system_error(std::make_error_code(std::errc::bad_file_descriptor));
  }
  return shared;
}

void write_all(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(file.get(), bytes.data(), bytes.size());
    if (written < 0 && (errno == EINTR || errno == EAGAIN)) {
      // A pipe that was inherited may be set not to block.
      pollfd room{.fd = file.get(), .events = POLLOUT, .revents = 0};
      ::poll(&room, 1, -1);
    } else {
      bytes.remove_prefix(checked(written));
    }
  }
}

}  // namespace

struct OutputFile::State {
  /// The path as the caller spelt it, for messages.
  fs::path name;
  Descriptor file;
  /// If set, `file` is a temporary file of this path.
  std::optional<fs::path> target;
};

OutputFile::OutputFile(const fs::path& path) : state_(std::make_unique<State>()) {
  state_->name = path;
  naming_errors(path, [&] {
    const fs::file_status status = fs::status(path);  // Throws on a loop of links.
    const fs::path target = follow_links(fs::absolute(path));
    if (fs::is_symlink(target)) {
      state_->file = share_descriptor(target);
    } else if (fs::exists(status) && !fs::is_regular_file(status)) {
      state_->file = Descriptor(::open(target.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
    } else {
      // Renaming would replace even a file that its owner has made read-only.
      if (fs::exists(status)) checked(::access(target.c_str(), W_OK));
      state_->file = open_temporary(target);
      state_->target = target;
    }
  });
}

OutputFile::OutputFile(OutputFile&&) noexcept = default;
OutputFile& OutputFile::operator=(OutputFile&&) noexcept = default;
OutputFile::~OutputFile() = default;

void OutputFile::require_room(std::uint64_t bytes) const {
  if (!state_->target) return;
  std::error_code unknown;
  const fs::space_info disk = fs::space(state_->target->parent_path(), unknown);
  // Some file systems give no figures, or zeros.
  if (unknown || disk.capacity == 0 || bytes <= disk.free) return;
  throw OutputError(fmt::format("{}: cannot write: it needs {} bytes, and the disk has {} free",
                                state_->name.string(), bytes, disk.free));
}

void OutputFile::write(std::string_view bytes) {
  naming_errors(state_->name, [&] { write_all(state_->file, bytes); });
}

void OutputFile::commit() {
  naming_errors(state_->name, [&] {
    if (state_->target) publish_temporary(state_->file, *state_->target);
    state_->file.close();
  });
}

}  // namespace rayface
