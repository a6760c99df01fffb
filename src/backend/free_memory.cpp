#include "backend/free_memory.hpp"

#include <spdlog/fmt/fmt.h>
#include <sys/resource.h>
#include <uv.h>

#include <algorithm>
#include <fstream>

#include "rayface/error.hpp"

namespace rayface {
namespace {

std::uint64_t host_memory_limit() {
  // libuv before 1.45 knows only version 1 of control groups. This is a container's limit in 2.
  std::uint64_t container = 0;
  std::ifstream("/sys/fs/cgroup/memory.max") >> container;
  std::uint64_t limit = UINT64_MAX;
  // Each is 0 if it is not known.
  for (const std::uint64_t bytes :
       {uv_get_total_memory(), uv_get_constrained_memory(), container}) {
    if (bytes > 0) limit = std::min(limit, bytes);
  }
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit set{};
    if (::getrlimit(resource, &set) == 0) limit = std::min<std::uint64_t>(limit, set.rlim_cur);
  }
  return limit;
}

std::string amount(std::uint64_t bytes) {
  return bytes < 1'000'000'000 ? fmt::format("{} MB", bytes / 1'000'000)
                               : fmt::format("{:.2f} GB", static_cast<double>(bytes) / 1e9);
}

}  // namespace

std::uint64_t host_memory_left() {
  std::size_t held = 0;
  ::uv_resident_set_memory(&held);
  return std::max<std::uint64_t>(host_memory_limit(), held) - held;
}

void require_host_memory(std::uint64_t bytes, std::string_view job, std::string_view advice) {
  if (bytes < kSmallNeed) return;
  const std::uint64_t left = host_memory_left();
  if (bytes > left) throw MemoryError(shortage(job, bytes, left, "to this process", advice));
}

std::string shortage(std::string_view job, std::uint64_t bytes, std::uint64_t left,
                     std::string_view place, std::string_view advice) {
  return fmt::format("{} needs {} of memory, but only {} are left {}; {}", job, amount(bytes),
                     amount(left), place, advice);
}

}  // namespace rayface
