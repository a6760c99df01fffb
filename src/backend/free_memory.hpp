// Refuses a job that cannot fit before it starts, rather than let the system end it halfway.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace rayface {

/// A job that needs less is not worth the time that it takes to ask what is left.
inline constexpr std::uint64_t kSmallNeed = 64'000'000;

/// The least memory limit of this process's control group and its ancestors, in version 1 or 2, or
/// UINT64_MAX. `root` is the folder that holds proc/ and sys/, with its last slash.
[[nodiscard]] std::uint64_t cgroup_memory_limit(const std::string& root);

/// The least of the machine's memory, the control group's limit and the limits of `ulimit -v` and
/// `-d`, less what this process holds. Other processes may come and go, and are not counted.
[[nodiscard]] std::uint64_t host_memory_left();

/// Throws MemoryError unless `bytes` are left. `job` begins its message, and `advice` ends it.
void require_host_memory(std::uint64_t bytes, std::string_view job, std::string_view advice);

/// The words for a job that needs `bytes`, where only `left` are left in `place`.
[[nodiscard]] std::string shortage(std::string_view job, std::uint64_t bytes, std::uint64_t left,
                                   std::string_view place, std::string_view advice);

}  // namespace rayface
