#pragma once

#include <spdlog/logger.h>

#include <memory>

namespace rayface {

/// Where the library logs: the spdlog logger named "rayface" if the program has registered one, and
/// otherwise standard error. spdlog's default logger is the program's, and writes among its
/// results.
[[nodiscard]] std::shared_ptr<spdlog::logger> logger();

}  // namespace rayface
