#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <vector>

#include "parser/parser.hpp"
#include "rayface/sun_path.hpp"

namespace rayface::cli {

/// The options that say where the sun stands: a file, or a place and a period.
class SunSource {
 public:
  void add_options(Parser& parser);

  /// Whether there is a sun at all. Throws InputError for a period without a place.
  [[nodiscard]] bool is_given() const;
  /// Empty unless the directions come from one.
  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  /// About how many directions there are. A wrong guess costs only time.
  [[nodiscard]] std::size_t rough_count() const;
  /// Reads or works out the directions, and logs what was taken.
  [[nodiscard]] std::vector<SunDirection> directions(const Compass& compass) const;

 private:
  [[nodiscard]] Period period() const;

  std::filesystem::path file_;
  std::optional<Place> place_;
  std::optional<std::chrono::year_month_day> from_, to_;
  /// All but its days.
  Period hours_{};
  /// The last option of the period that was given.
  const char* period_option_ = nullptr;
};

}  // namespace rayface::cli
