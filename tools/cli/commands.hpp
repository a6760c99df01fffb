#pragma once

#include <memory>

#include "command_line.hpp"

// Each command lives in a file of its own, and main.cpp lists them.

namespace rayface::cli {

[[nodiscard]] std::unique_ptr<Command> cast_command();
[[nodiscard]] std::unique_ptr<Command> check_command();
[[nodiscard]] std::unique_ptr<Command> count_command();
[[nodiscard]] std::unique_ptr<Command> devices_command();
[[nodiscard]] std::unique_ptr<Command> radiosity_command();
[[nodiscard]] std::unique_ptr<Command> sun_command();
[[nodiscard]] std::unique_ptr<Command> thermal_command();
[[nodiscard]] std::unique_ptr<Command> viewfactors_command();

}  // namespace rayface::cli
