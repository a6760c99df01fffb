#pragma once

#include <spdlog/logger.h>

#include <memory>

// fmt 9 would compile all its formatting anew in each file that logs, which takes seconds.
#if FMT_VERSION / 10'000 == 9
extern template void fmt::detail::vformat_to(buffer<char>&, string_view, format_args, locale_ref);
#endif

namespace rayface {

/// Where the library logs: the spdlog logger named "rayface" if the program has registered one, and
/// otherwise standard error. spdlog's default logger is the program's, and writes among its
/// results.
[[nodiscard]] std::shared_ptr<spdlog::logger> logger();

}  // namespace rayface
