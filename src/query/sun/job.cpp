#include "query/sun/job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "kernels/math/morton.hpp"
#include "query/face_range.hpp"
#include "query/sun/directions.hpp"
#include "rayface/error.hpp"

namespace rayface {
namespace {

static_assert(TregenzaSky::kPatches == kSkyPatches);

Vec3f as_floats(const Point& point) { return convert<float>(bit_cast<Vec3d>(point)); }

TregenzaSky tregenza_sky(const Compass& compass) {
  constexpr std::array<int, TregenzaSky::kBands> kPatchesInBand{30, 30, 24, 24, 18, 12, 6, 1};
  constexpr double kBandHeight = 12;
  TregenzaSky sky{};
  std::uint32_t patch = 0;
  for (int band = 0; band < TregenzaSky::kBands; ++band) {
    sky.floors[band] = static_cast<float>(std::sin(band * kBandHeight * kDegree));
    for (int i = 0; i < kPatchesInBand[band]; ++i) {
      sky.headings[patch++] = as_floats(compass.toward({360.0 * i / kPatchesInBand[band], 0}));
    }
    sky.starts[band + 1] = patch;
  }
  return sky;
}

/// Puts neighbours in the sky side by side, since their rays take the same way through the tree.
/// Where there are many, they share their origins too, which saves the CPU a third of its time.
void sort_into_groups(std::vector<Sun>& suns) {
  constexpr std::size_t kLeastGroups = 256;
  std::ranges::stable_sort(suns, {}, [](const Sun& sun) { return morton_code(sun.toward); });
  const std::size_t size = std::max<std::size_t>(suns.size() / kLeastGroups, 1);
  for (std::uint32_t i = 0; i < suns.size(); ++i) suns[i].group = i / size;
}

void check_size(const SunJob& job) {
  if (job.rays == 0) throw InputError("each face must shoot at least one ray at the sun");
  if (job.options.sky_patches && job.options.sky_rays == 0) {
    throw InputError("the patches of the sky need sky rays");
  }
  const auto real = [](std::uint64_t number) { return static_cast<double>(number); };
  const double rays =
      real(job.rows()) * (real(job.rays) * real(job.directions) + real(job.options.sky_rays));
  if (rays > real(kMaxRays)) {
    throw InputError(fmt::format("{:.3g} rays is past the limit of {} in all", rays, kMaxRays));
  }
  if (job.directions > kMaxSunDirections) {
    throw InputError(
        fmt::format("{} directions is past the limit of {}", job.directions, kMaxSunDirections));
  }
  if (job.options.per_direction && job.rows() * job.directions > kMaxPerDirection) {
    throw InputError(fmt::format(
        "results for {} rows in each of {} directions are past the limit of {}; take fewer "
        "directions at a time",
        job.rows(), job.directions, kMaxPerDirection));
  }
}

double share(std::uint64_t part, std::uint64_t whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

}  // namespace

FixedPoint::FixedPoint(double total, std::uint64_t times)
    : exponent_(total > 0 ? 61 - std::ilogb(total) - static_cast<int>(std::bit_width(times)) : 0) {}

double FixedPoint::encode(double amount) const { return std::ldexp(amount, exponent_); }
double FixedPoint::decode(double number) const { return std::ldexp(number, -exponent_); }

SunJob::SunJob(std::size_t face_count, std::span<const SunDirection> all, const Compass& compass,
               const SunOptions& asked)
    : options(asked),
      faces(faces_in(asked.faces, face_count)),
      rays(asked.rays.value_or(usual_sun_rays(all.size()))),
      directions(all.size()),
      up(as_floats(compass.toward({0, 90}))),
      sky(tregenza_sky(compass)) {
  check_size(*this);
  double full_exposure = 0;
  for (std::uint32_t i = 0; i < all.size(); ++i) {
    if (const char* fault = fault_of(all[i])) {
      throw InputError(fmt::format("sun direction {}: {}", i, fault));
    }
    if (!is_by_day(all[i], compass)) continue;
    suns.push_back({as_floats(unit(all[i].toward)), 0, 0, i, 0});
    daylight_hours += all[i].hours;
    full_exposure += all[i].hours * all[i].weight;
  }
  if (!std::isfinite(daylight_hours + full_exposure)) {
    throw InputError("the sun's hours and weights are too large to add up");
  }

  hours = {daylight_hours, rays};
  exposure = {full_exposure, rays};
  for (Sun& sun : suns) {
    const SunDirection& direction = all[sun.number];
    sun.ticks = std::llround(hours.encode(direction.hours));
    sun.gain = static_cast<float>(exposure.encode(direction.hours * direction.weight));
    daylight_ticks += sun.ticks;
  }
  sort_into_groups(suns);
}

void append_sun_rows(const SunJob& job, std::span<const SunSums> rows, Sunlight& light) {
  for (const SunSums& row : rows) {
    light.sunlit.push_back(share(row.ticks, job.rays * job.daylight_ticks));
    light.sun_hours.push_back(job.hours.decode(share(row.ticks, job.rays)));
    light.exposure.push_back(job.exposure.decode(share(row.exposure, job.rays)));
    light.rays += row.traced;
  }
}

void append_sky_rows(const SunJob& job, std::span<const std::uint64_t> counts, std::size_t bins,
                     Sunlight& light) {
  const std::uint64_t rays = job.options.sky_rays;
  for (std::size_t row = 0; row < counts.size(); row += bins) {
    const auto sky = counts.subspan(row + 1, bins - 1);
    light.ground_view.push_back(share(counts[row + SkyTally::kGround], rays));
    light.sky_view.push_back(share(std::reduce(sky.begin(), sky.end()), rays));
    if (!job.options.sky_patches) continue;
    for (const std::uint64_t count : sky) light.sky_patches.push_back(share(count, rays));
  }
}

}  // namespace rayface
