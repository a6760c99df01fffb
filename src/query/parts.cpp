#include "rayface/parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <span>

#include "query/face_range.hpp"
#include "rayface/error.hpp"

namespace rayface {
namespace {

void require_one_job(bool alike) {
  if (!alike) throw InputError("the parts are not of one job: their meshes or options differ");
}

template <class Part>
void require_alike(const std::vector<Part>& parts) {
  if (parts.empty()) throw InputError("there are no parts to merge");
  for (const Part& part : parts) require_one_job(part.two_sided == parts.front().two_sided);
}

/// The faces of each part, which together must be those from 0 to `face_count`.
std::vector<std::vector<std::uint32_t>> faces_of_parts(std::span<const Sunlight> parts,
                                                       std::size_t face_count) {
  std::vector<std::vector<std::uint32_t>> faces;
  std::vector<std::size_t> takers(face_count);
  for (const Sunlight& part : parts) {
    faces.push_back(faces_in(part.faces, face_count));
    for (const std::uint32_t face : faces.back()) ++takers[face];
  }
  for (std::size_t face = 0; face < face_count; ++face) {
    if (takers[face] == 1) continue;
    throw InputError(fmt::format("face {} is in {} of the parts, not in one", face, takers[face]));
  }
  return faces;
}

/// Makes one column of the whole, and empties that of each part.
template <class T>
std::vector<T> interleave(std::span<Sunlight> parts, std::vector<T> Sunlight::*column,
                          std::span<const std::vector<std::uint32_t>> faces,
                          std::size_t face_count) {
  std::size_t size = 0;
  for (const Sunlight& part : parts) size += (part.*column).size();
  const std::size_t width = size / std::max<std::size_t>(face_count, 1);
  std::vector<T> whole(size);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::vector<T> values = std::move(parts[i].*column);
    require_one_job(values.size() == faces[i].size() * width);
    for (std::size_t place = 0; place < faces[i].size(); ++place) {
      std::copy_n(values.data() + place * width, width, whole.data() + faces[i][place] * width);
    }
  }
  return whole;
}

}  // namespace

FaceRange faces_of_worker(std::uint64_t face_count, std::uint32_t worker, std::uint32_t workers) {
  if (worker >= workers) {
    throw InputError(fmt::format("there is no worker {} among {}, from 0", worker, workers));
  }
  // Many runs even out the workers' loads. An odd width is out of step with most patterns.
  constexpr std::uint64_t kLeastRuns = 128;
  constexpr std::uint64_t kWidest = 61;
  const std::uint64_t width = std::min(face_count / (kLeastRuns * workers) | 1, kWidest);
  return {.first = worker * width, .step = workers * width, .width = width};
}

Counts merge(std::vector<Counts> parts) {
  require_alike(parts);
  Counts whole = std::move(parts.front());
  for (const Counts& part : std::span(parts).subspan(1)) {
    for (const auto column : {&Counts::rays, &Counts::hit_front, &Counts::hit_back,
                              &Counts::escaped, &Counts::received_front, &Counts::received_back}) {
      require_one_job((part.*column).size() == (whole.*column).size());
      std::ranges::transform(whole.*column, part.*column, (whole.*column).begin(), std::plus());
    }
    add_launches(whole.launch_stats, part.launch_stats);
  }
  return whole;
}

Sunlight merge(std::vector<Sunlight> parts) {
  require_alike(parts);
  Sunlight whole;
  whole.two_sided = parts.front().two_sided;
  whole.daylight_hours = parts.front().daylight_hours;
  std::size_t face_count = 0;
  for (const Sunlight& part : parts) {
    require_one_job(part.daylight_hours == whole.daylight_hours);
    face_count += part.sun_hours.size() / (whole.two_sided ? 2 : 1);
    whole.rays += part.rays;
    add_launches(whole.launch_stats, part.launch_stats);
  }
  const auto faces = faces_of_parts(parts, face_count);
  for (const auto column : {&Sunlight::sun_hours, &Sunlight::sunlit, &Sunlight::exposure,
                            &Sunlight::sky_view, &Sunlight::ground_view, &Sunlight::sky_patches}) {
    whole.*column = interleave(parts, column, faces, face_count);
  }
  for (const auto column : {&Sunlight::sunlit_by_direction, &Sunlight::exposure_by_direction}) {
    whole.*column = interleave(parts, column, faces, face_count);
  }
  return whole;
}

}  // namespace rayface
