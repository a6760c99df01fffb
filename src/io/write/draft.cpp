#include "io/write/draft.hpp"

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
class SpareName {
 public:
  explicit SpareName(const fs::path& neighbour) {
    std::random_device random;
    path_ = neighbour.parent_path() / fmt::format(".rayface-{:08x}{:08x}", random(), random());
  }
  SpareName(const SpareName&) = delete;
  SpareName& operator=(const SpareName&) = delete;
  ~SpareName() { ::unlink(path_.c_str()); }

  [[nodiscard]] const fs::path& path() const { return path_; }

  [[nodiscard]] Descriptor create() const {
    return Descriptor(::open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, kNewFileMode));
  }

 private:
  fs::path path_;
};

/// Works only for a draft that was opened with O_TMPFILE.
bool link_draft(const Descriptor& draft, const fs::path& name) {
  const std::string source = fmt::format("/proc/self/fd/{}", draft.get());
  return ::linkat(AT_FDCWD, source.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void copy_draft(const Descriptor& draft, Descriptor copy) {
  constexpr std::size_t kStep = std::size_t{1} << 30;
  off_t offset = 0;
  while (checked(::sendfile(copy.get(), draft.get(), &offset, kStep)) > 0) continue;
  copy.close();
}

}  // namespace

Descriptor open_draft(const fs::path& target) {
  const int draft =
      ::open(target.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, kNewFileMode);
  if (draft >= 0) return Descriptor(draft);
  // NFS and some others lack O_TMPFILE. A file that loses its name at once does as well.
  return SpareName(target).create();
}

void publish_draft(const Descriptor& draft, const fs::path& target) {
  // A link cannot replace a file, so the draft goes by way of a name that can be renamed.
  const SpareName spare(target);
  if (!link_draft(draft, spare.path())) copy_draft(draft, spare.create());

  if (const fs::file_status earlier = fs::status(target); fs::exists(earlier)) {
    std::error_code no_permissions_on_this_disk;
    fs::permissions(spare.path(), earlier.permissions() & fs::perms::all,
                    no_permissions_on_this_disk);
  }
  fs::rename(spare.path(), target);
}

}  // namespace rayface
