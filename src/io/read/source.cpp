#include "io/read/source.hpp"

#include <spdlog/fmt/fmt.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "io/read/limits.hpp"
#include "rayface/error.hpp"

namespace rayface::read {

Source::Source(const std::filesystem::path& path) : name_(path == "-" ? "<stdin>" : path.string()) {
  if (path == "-") {
    drain(STDIN_FILENO);
    return;
  }
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             &std::fclose);
  if (!file) fail_with_errno();
  load_file(fileno(file.get()));
}

Source::~Source() {
  if (!mapped_.empty()) munmap(const_cast<char*>(mapped_.data()), mapped_.size());
}

void Source::load_file(int descriptor) {
  struct stat status {};
  if (fstat(descriptor, &status) != 0) fail_with_errno();
  if (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode)) fail("this is a device, not a file");
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size > kMaxFileBytes) {
    fail(fmt::format("the file is larger than the limit of {} GiB", kMaxFileBytes >> 30));
  }
  void* const address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (address == MAP_FAILED) {
    drain(descriptor);  // Pipes and empty files cannot be mapped.
  } else {
    mapped_ = {static_cast<const char*>(address), size};
  }
}

void Source::drain(int descriptor) {
  std::array<char, 1 << 16> block{};
  while (const ssize_t count = ::read(descriptor, block.data(), block.size())) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_with_errno();
    if (piped_.size() + static_cast<std::size_t>(count) > kMaxPipeBytes) {
      fail(fmt::format("more than the limit of {} GiB came through the pipe; save it as a file",
                       kMaxPipeBytes >> 30));
    }
    piped_.append(block.data(), static_cast<std::size_t>(count));
  }
}

void Source::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", name_, cause));
}

void Source::fail_with_errno() const {
  fail("cannot be read: " + std::generic_category().message(errno));
}

}  // namespace rayface::read
