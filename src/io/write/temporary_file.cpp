#include "io/write/temporary_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include <random>

namespace rayface {
namespace {

namespace fs = std::filesystem;

/// The umask takes its share from these.
constexpr mode_t kNewFileMode = 0666;

/// An unused name beside a file. Whatever has that name at the end is removed.
class TemporaryName {
 public:
  explicit TemporaryName(const fs::path& neighbour) {
    std::random_device random;
    path_ = neighbour.parent_path() / fmt::format(".rayface-{:08x}{:08x}", random(), random());
  }
  TemporaryName(const TemporaryName&) = delete;
  TemporaryName& operator=(const TemporaryName&) = delete;
  ~TemporaryName() { ::unlink(path_.c_str()); }

  [[nodiscard]] const fs::path& path() const { return path_; }

  [[nodiscard]] Descriptor create() const {
    return Descriptor(::open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, kNewFileMode));
  }

 private:
  fs::path path_;
};

/// Works only for a temporary file that was opened with O_TMPFILE.
bool link_temporary(const Descriptor& file, const fs::path& name) {
  const std::string source = fmt::format("/proc/self/fd/{}", file.get());
  return ::linkat(AT_FDCWD, source.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void copy_temporary(const Descriptor& file, Descriptor copy) {
  constexpr std::size_t kStep = std::size_t{1} << 30;
  off_t offset = 0;
  while (checked(::sendfile(copy.get(), file.get(), &offset, kStep)) > 0) continue;
  copy.close();
}

}  // namespace

Descriptor open_temporary(const fs::path& target) {
  const int file =
      ::open(target.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, kNewFileMode);
  if (file >= 0) return Descriptor(file);
  // NFS and some others lack O_TMPFILE. A file that loses its name at once does as well.
  return TemporaryName(target).create();
}

void publish_temporary(const Descriptor& file, const fs::path& target) {
  // A link cannot replace a file, so the temporary file goes by way of a name that can be renamed.
  const TemporaryName name(target);
  if (!link_temporary(file, name.path())) copy_temporary(file, name.create());

  if (const fs::file_status earlier = fs::status(target); fs::exists(earlier)) {
    std::error_code no_permissions_on_this_disk;
    fs::permissions(name.path(), earlier.permissions() & fs::perms::all,
                    no_permissions_on_this_disk);
  }
  fs::rename(name.path(), target);
}

}  // namespace rayface
