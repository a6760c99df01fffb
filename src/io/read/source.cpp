#include "io/read/source.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <new>
#include <system_error>

#include "backend/free_memory.hpp"
#include "io/read/binary.hpp"
#include "io/read/limits.hpp"
#include "io/read/text.hpp"

namespace rayface::read {
namespace {

constexpr std::string_view kGzipMagic = "\x1F\x8B\x08";

/// The file ends with the size of its last member, modulo 4 GiB. Deflate shrinks bytes 1,032 times
/// at most, which bounds what the end of a cut file can claim.
std::size_t likely_size(std::string_view packed) {
  if (packed.size() < sizeof(std::uint32_t)) return 0;
  return std::min<std::size_t>(load<std::uint32_t>(packed.end() - sizeof(std::uint32_t)),
                               1032 * packed.size());
}

/// Calls `take(block, bytes of input used so far)` with each block that gzip data unpacks to.
template <class Take>
void inflate_blocks(const std::string& name, std::string_view packed, const Take& take) {
  z_stream zlib{};
  constexpr int kGzipWrapper = 16;
  if (inflateInit2(&zlib, MAX_WBITS + kGzipWrapper) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&zlib, inflateEnd);
  std::string block(std::size_t{1} << 17, '\0');
  for (std::string_view unread = packed;;) {
    zlib.next_in = reinterpret_cast<const Bytef*>(unread.data());
    zlib.avail_in = std::min(unread.size(), block.size());
    zlib.next_out = reinterpret_cast<Bytef*>(block.data());
    zlib.avail_out = block.size();
    const int status = inflate(&zlib, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END) {
      fail(name, status == Z_BUF_ERROR ? "the gzip file is cut short" : "the gzip file is damaged");
    }
    unread = {reinterpret_cast<const char*>(zlib.next_in), unread.end()};
    take(std::string_view(block.data(), block.size() - zlib.avail_out),
         packed.size() - unread.size());
    if (status != Z_STREAM_END) continue;
    // As gzip does, it passes over bytes that start no further member.
    if (!unread.starts_with(kGzipMagic)) return;
    inflateReset(&zlib);
  }
}

void require_size_within(const std::string& name, std::string_view packed, std::size_t limit) {
  std::size_t size = 0;
  inflate_blocks(name, packed, [&](std::string_view block, std::size_t /*used*/) {
    size += block.size();
    if (size <= limit) return;
    fail(name, fmt::format("it unpacks to more than the limit of {:g} GiB; unpack it first",
                           static_cast<double>(limit) / (1 << 30)));
  });
}

}  // namespace

Source::Source(const std::filesystem::path& path) : name_(path == "-" ? "<stdin>" : path.string()) {
  path == "-" ? drain(STDIN_FILENO) : load_file(path);
  if (!bytes().starts_with(kGzipMagic) || (mapping_ && !ends_in_gz(path))) return;
  held_ = gunzip(name_, bytes(), kMaxStreamBytes);
  mapping_.reset();
}

void Source::load_file(const std::filesystem::path& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             &std::fclose);
  if (!file) fail_with_errno();
  const int descriptor = fileno(file.get());
  struct stat status {};
  if (fstat(descriptor, &status) != 0) fail_with_errno();
  if (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode))
    fail(name_, "this is a device, not a file");
  const auto size = static_cast<std::size_t>(status.st_size);
  if (size > kMaxFileBytes) {
    fail(name_, fmt::format("the file is larger than the limit of {} GiB", kMaxFileBytes >> 30));
  }
  void* const address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (address == MAP_FAILED) {
    drain(descriptor);  // Pipes and empty files cannot be mapped.
  } else {
    mapping_ = {static_cast<char*>(address), Unmap{size}};
  }
}

void Source::drain(int descriptor) {
  std::array<char, 1 << 16> block{};
  while (const ssize_t count = ::read(descriptor, block.data(), block.size())) {
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_with_errno();
    if (held_.size() + static_cast<std::size_t>(count) > kMaxStreamBytes) {
      fail(name_,
           fmt::format("more than the limit of {} GiB came through the pipe; save it as a file",
                       kMaxStreamBytes >> 30));
    }
    held_.append(block.data(), static_cast<std::size_t>(count));
  }
}

void Source::Unmap::operator()(char* address) const { munmap(address, size); }

void Source::fail_with_errno() const {
  fail(name_, "cannot be read: " + std::generic_category().message(errno));
}

bool ends_in_gz(const std::filesystem::path& path) {
  return lower_case(path.extension().string()) == ".gz";
}

std::optional<std::filesystem::path> find_file(const std::filesystem::path& path) {
  std::error_code ignored;
  for (const std::filesystem::path place : {path.string(), path.string() + ".gz"}) {
    if (!std::filesystem::is_regular_file(place, ignored)) continue;
    const std::filesystem::path normal = place.lexically_normal();
    return normal == "-" ? "./-" : normal;
  }
  return std::nullopt;
}

std::string gunzip(const std::string& name, std::string_view packed, std::size_t limit) {
  std::string unpacked;
  if (likely_size(packed) <= host_memory_left())
    unpacked.reserve(std::min(likely_size(packed), limit));
  bool is_measured = false;
  inflate_blocks(name, packed, [&](std::string_view block, std::size_t used) {
    const std::size_t size = unpacked.size() + block.size();
    // A file that is heading past the limit is measured before it fills the memory.
    if (!is_measured &&
        static_cast<double>(size) * packed.size() > static_cast<double>(limit) * used) {
      require_size_within(name, packed, limit);
      is_measured = true;
    }
    if (size > unpacked.capacity())
      require_host_memory(2 * unpacked.capacity(), "unpacking " + name, "unpack it first");
    unpacked += block;
  });
  return unpacked;
}

}  // namespace rayface::read
