#include "console/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace rayface::cli {
namespace {

std::string grouped(std::uint64_t number) { return fmt::to_string(fmt::group_digits(number)); }

}  // namespace

std::string counted(std::uint64_t number, std::string_view noun) {
  const char* const plural = noun.ends_with("ch") ? "es" : "s";
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : plural);
}

std::string roughly(double number) {
  // Each bound is where three digits of the smaller unit would round up to 1,000.
  if (number >= 999.5e6) return fmt::format("{:.3g} billion", number / 1e9);
  if (number >= 999.5e3) return fmt::format("{:.3g} million", number / 1e6);
  return grouped(static_cast<std::uint64_t>(number));
}

std::string percentage(std::uint64_t part, std::uint64_t whole) {
  return percentage(part == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole));
}

std::string percentage(double share) {
  if (share == 0) return "0%";
  if (share == 1) return "100%";
  const double percent = 100 * share;
  if (percent < 0.1) return "under 0.1%";
  if (percent > 99.9) return "over 99.9%";
  return fmt::format("{:.1f}%", percent);
}

std::string describe_face(std::uint64_t face, std::string_view surface) {
  return surface.empty() ? fmt::format("face {}", face)
                         : fmt::format("face {} of '{}'", face, surface);
}

std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(
      shown, [](unsigned char c) { return std::iscntrl(c) != 0; }, '?');
  return shown;
}

std::string duration(double seconds) {
  if (seconds < 1) return fmt::format("{:.1f} ms", seconds * 1000);
  if (seconds < 60) return fmt::format("{:.1f} s", seconds);
  const auto whole = static_cast<std::uint64_t>(seconds);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace rayface::cli
