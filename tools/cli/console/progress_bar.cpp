#include "console/progress_bar.hpp"

#include <spdlog/spdlog.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <cstdio>
#include <string>

#include "console/wording.hpp"

namespace rayface::cli {
namespace {

constexpr double kSecondsBeforeShown = 0.25;
constexpr std::size_t kBarWidth = 30;

std::atomic<bool> drawn = false;

/// A line that wraps cannot be erased, so the last column stays free.
std::size_t room_on_line() {
  winsize window{};
  const bool known = ::ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
  return known ? window.ws_col - 1 : std::string::npos;
}

void replace_line(const std::string& text) {
  std::fputs((ProgressBar::kEraseLine + text.substr(0, room_on_line())).c_str(), stderr);
}

}  // namespace

bool ProgressBar::on_screen() { return drawn; }

ProgressBar::ProgressBar()
    : wanted_(::isatty(STDERR_FILENO) != 0 && spdlog::should_log(spdlog::level::info)) {}

ProgressBar::~ProgressBar() {
  if (drawn.exchange(false)) std::fputs(kEraseLine, stderr);
}

void ProgressBar::update(std::uint64_t done, std::uint64_t total) const {
  const double elapsed = stopwatch_.elapsed().count();
  if (!wanted_ || done == 0 || elapsed < kSecondsBeforeShown) return;
  const double share = static_cast<double>(done) / static_cast<double>(total);
  const double seconds_left = std::ceil(elapsed / share - elapsed);
  const std::string filled(static_cast<std::size_t>(share * kBarWidth), '#');
  replace_line(fmt::format("[{:.<{}}] {:3}%  {} left", filled, kBarWidth,
                           static_cast<int>(share * 100), duration(seconds_left)));
  drawn = true;
}

}  // namespace rayface::cli
