#pragma once

#include <functional>
#include <string_view>

namespace rayface {

using WarningHandler = std::function<void(std::string_view)>;

/// Warnings, such as of a record that a reader skipped, go to standard error, or to the spdlog
/// logger named "rayface" if there is one. This sends them to `handler` instead, one at a time and
/// from any thread. An empty one drops them. No other call into rayface may run meanwhile.
void set_warning_handler(WarningHandler handler);

}  // namespace rayface
