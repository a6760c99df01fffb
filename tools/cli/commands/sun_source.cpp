#include "commands/sun_source.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <cmath>

#include "console/wording.hpp"
#include "rayface/error.hpp"

namespace rayface::cli {
namespace {

using namespace std::chrono;

constexpr year kUsualYear{2025};

/// `add_options` words the message.
void require(bool well_formed) {
  if (!well_formed) throw InputError("malformed");
}

/// Whole numbers between separators, as in a date.
std::vector<int> parse_fields(const std::string& text, const char* separator) {
  std::vector<int> fields;
  for (const double number : parse_reals("", text, separator)) {
    require(number >= 0 && number <= 9999 && number == std::floor(number));
    fields.push_back(static_cast<int>(number));
  }
  return fields;
}

Place parse_place(const std::string& text) {
  const std::vector<double> angles = parse_reals("", text);
  require(angles.size() == 2 && std::abs(angles[0]) <= 90 && std::abs(angles[1]) <= 180);
  return {angles[0], angles[1]};
}

year_month_day parse_date(const std::string& text) {
  const std::vector<int> fields = parse_fields(text, "-");
  require(fields.size() == 3 && fields[0] >= 1000 && fields[1] <= 12 && fields[2] <= 31);
  return year(fields[0]) / fields[1] / fields[2];
}

/// `9`, `9:30` or `9:30:15`.
seconds parse_clock(const std::string& text) {
  std::vector<int> fields = parse_fields(text, ":");
  require(fields.size() <= 3);
  fields.resize(3);
  require(fields[1] < 60 && fields[2] < 60);
  return hours(fields[0]) + minutes(fields[1]) + seconds(fields[2]);
}

/// `1`, `-7` or `+5:30`, perhaps after `UTC`, or quarter hours such as `5.75`.
minutes parse_time_zone(std::string text) {
  if (text.starts_with("UTC")) text = text == "UTC" ? "0" : text.substr(3);
  const int sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.erase(0, 1);
  if (text.find('.') == std::string::npos) return sign * floor<minutes>(parse_clock(text));
  const double quarters = 4 * parse_reals("", text, "").front();
  require(quarters >= 0 && quarters <= 96 && quarters == std::floor(quarters));
  return sign * static_cast<int>(quarters) * 15min;
}

seconds parse_step(const std::string& text) {
  const double count = std::round(60 * parse_reals("", text, "").front());
  require(count >= 1 && count <= 24h / 1s);
  return seconds(static_cast<int>(count));
}

std::string clock_text(seconds time) {
  const hh_mm_ss clock(time);
  return fmt::format("{:02}:{:02}", clock.hours().count(), clock.minutes().count());
}

std::string describe(const Place& place, const Period& period) {
  const minutes zone = time_zone_of(period, place);
  const std::string until = period.end == period.start ? "" : " to " + clock_text(period.end);
  return fmt::format("{}° {}, {}° {}, {} from {}, {}{} at UTC{}{}, in steps of {:g} min",
                     std::abs(place.latitude), place.latitude < 0 ? 'S' : 'N',
                     std::abs(place.longitude), place.longitude < 0 ? 'W' : 'E',
                     counted(length_of(period).count(), "day"), date_text(period.first),
                     clock_text(period.start), until, zone < 0min ? '-' : '+', clock_text(zone),
                     static_cast<double>(step_of(period) / 1.0min));
}

}  // namespace

void SunSource::add_options(Parser& parser) {
  // Whatever is wrong with a value, the message shows how it should look.
  const auto add = [&](const char* name, const char* shape, const char* example, const char* help,
                       auto store) {
    parser.text(name, shape, help, [=, this](const std::string& text) {
      try {
        store(text);
      } catch (const InputError&) {
        throw InputError(fmt::format("{}: '{}' is not {}, such as {}", name, text, shape, example));
      }
      period_option_ = name;
    });
  };
  parser.path("--directions", file_,
              "CSV of azimuth,altitude or x,y,z toward the sun, and perhaps hours and weight");
  add("--place", "LATITUDE,LONGITUDE", "48.14,11.58", "In degrees; south and west are negative",
      [this](const std::string& text) { place_ = parse_place(text); });
  parser.exclusive("--place", "--directions");
  add("--from", "YYYY-MM-DD", "2025-03-21", "The first day [all of 2025]",
      [this](const std::string& text) { from_ = parse_date(text); });
  add("--to", "YYYY-MM-DD", "2025-09-21", "The last day [the first]",
      [this](const std::string& text) { to_ = parse_date(text); });
  add("--time", "HH:MM[-HH:MM]", "9:00-15:30", "The hours of each day, or one moment [all]",
      [this](const std::string& text) {
        const std::size_t dash = text.find('-');
        hours_.start = parse_clock(text.substr(0, dash));
        hours_.end = parse_clock(dash == std::string::npos ? text : text.substr(dash + 1));
      });
  add("--step", "MINUTES", "15", "Between directions [10; 60 for more than 31 days]",
      [this](const std::string& text) { hours_.step = parse_step(text); });
  add("--time-zone", "HOURS", "1, -7 or 5:30", "The clock's lead on UTC [by the longitude]",
      [this](const std::string& text) { hours_.time_zone = parse_time_zone(text); });
}

bool SunSource::is_given() const {
  if (period_option_ != nullptr && !place_) {
    throw InputError(fmt::format("{} needs --place", period_option_));
  }
  if (to_ && !from_) throw InputError("--to needs --from");
  return place_ || !file_.empty();
}

Period SunSource::period() const {
  Period period = hours_;
  period.first = from_.value_or(kUsualYear / January / 1);
  period.last = to_.value_or(from_.value_or(kUsualYear / December / 31));
  return period;
}

std::size_t SunSource::rough_count() const {
  if (place_) {
    const Period whole = period();
    const seconds daily = std::clamp<seconds>(whole.end - whole.start, step_of(whole), 24h);
    return std::max(length_of(whole), days(1)).count() * daily / step_of(whole) / 2;
  }
  constexpr std::size_t kBytesPerRow = 32;
  std::error_code no_size;
  const std::size_t bytes = std::filesystem::file_size(file_, no_size);
  return no_size ? 0 : bytes / kBytesPerRow;
}

std::vector<SunDirection> SunSource::directions(const Compass& compass) const {
  if (!place_) return read_sun_directions(file_, compass);
  std::vector<SunDirection> path = sun_path(*place_, period(), compass);
  spdlog::info("Sun at {}", describe(*place_, period()));
  return path;
}

}  // namespace rayface::cli
