#include "console/log.hpp"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <iterator>

#include "console/progress_bar.hpp"
#include "console/wording.hpp"

namespace rayface::cli {
namespace {

/// Prints the summary bare, and says who speaks before a warning or an error.
class LineFormatter : public spdlog::formatter {
 public:
  void format(const spdlog::details::log_msg& message, spdlog::memory_buf_t& line) override {
    const auto out = std::back_inserter(line);
    if (ProgressBar::on_screen()) fmt::format_to(out, ProgressBar::kEraseLine);
    if (message.level >= spdlog::level::warn) {
      fmt::format_to(out, "rayface: {}: ", spdlog::level::to_string_view(message.level));
    }
    fmt::format_to(out, "{}\n", printable({message.payload.data(), message.payload.size()}));
  }

  [[nodiscard]] std::unique_ptr<spdlog::formatter> clone() const override {
    return std::make_unique<LineFormatter>();
  }
};

}  // namespace

void log_to_stderr() {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("rayface"));
  spdlog::set_formatter(std::make_unique<LineFormatter>());
}

void set_verbosity(Verbosity verbosity) {
  if (verbosity == Verbosity::quiet) spdlog::set_level(spdlog::level::err);
  if (verbosity == Verbosity::verbose) spdlog::set_level(spdlog::level::debug);
}

void log_failure(const Failure& failure) {
  if (!failure.message.empty()) spdlog::error("{}", failure.message);
}

}  // namespace rayface::cli
