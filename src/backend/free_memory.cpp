#include "backend/free_memory.hpp"

#include <spdlog/fmt/fmt.h>
#include <sys/resource.h>
#include <uv.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "rayface/error.hpp"

namespace rayface {
namespace {

/// The least number in the files of this name, from a hierarchy's top down to a group. A container
/// may have its own group mounted as the top, and then lacks the folders below.
std::uint64_t least_on_path(std::filesystem::path folder, const std::filesystem::path& group,
                            const char* name) {
  std::uint64_t least = UINT64_MAX;
  for (const std::filesystem::path& step : "." / group.relative_path()) {
    folder /= step;
    // Version 2 writes "max" for no limit.
    if (std::uint64_t bytes = 0; std::ifstream(folder / name) >> bytes) {
      least = std::min(least, bytes);
    }
  }
  return least;
}

std::uint64_t host_memory_limit() {
  std::uint64_t limit = cgroup_memory_limit("/");
  // It is 0 if it is not known.
  if (const std::uint64_t total = uv_get_total_memory(); total > 0) limit = std::min(limit, total);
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

std::uint64_t cgroup_memory_limit(const std::string& root) {
  const std::filesystem::path top = root + "sys/fs/cgroup";
  std::ifstream groups(root + "proc/self/cgroup");
  std::uint64_t limit = UINT64_MAX;
  std::string id;
  std::string controllers;
  std::string group;
  while (std::getline(groups, id, ':') && std::getline(groups, controllers, ':') &&
         std::getline(groups, group)) {
    if (id == "0") limit = std::min(limit, least_on_path(top, group, "memory.max"));
    if (("," + controllers + ",").find(",memory,") != std::string::npos) {
      limit = std::min(limit, least_on_path(top / "memory", group, "memory.limit_in_bytes"));
    }
  }
  return limit;
}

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
