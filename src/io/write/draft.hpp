#pragma once

#include <filesystem>

#include "io/write/descriptor.hpp"

// A draft is a regular file without a name, which the system removes when the process ends.
// Failures throw std::system_error.

namespace rayface {

/// Opens an empty draft on the disk where `target` is to appear.
[[nodiscard]] Descriptor open_draft(const std::filesystem::path& target);

/// Gives the draft the name `target` in one step. A file of that name passes on its permissions.
void publish_draft(const Descriptor& draft, const std::filesystem::path& target);

}  // namespace rayface
