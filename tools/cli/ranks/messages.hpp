// How the library's types travel between ranks. Each function binds all the members of its type, so
// that it does not compile when one is added. Callbacks and ranges of faces are each rank's own.
#pragma once

#include <cereal/types/array.hpp>
#include <cereal/types/common.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include "rayface/count.hpp"
#include "rayface/sun.hpp"
#include "rayface/view_factors.hpp"

namespace rayface {

void serialize(auto& archive, Labels& labels) {
  auto& [names, of_face] = labels;
  archive(names, of_face);
}

void serialize(auto& archive, Mesh& mesh) {
  auto& [vertices, corners, face_starts, blocker_count, objects, groups, materials,
         material_library, missing_libraries, parents, rounding] = mesh;
  archive(vertices, corners, face_starts, blocker_count, objects, groups, materials, parents,
          rounding);
}

void serialize(auto& archive, SceneOptions& options) {
  auto& [backend, device, threads, method, flip, expected_rays] = options;
  archive(backend, device, threads, method, flip, expected_rays);
}

void serialize(auto& archive, FaceRange& range) {
  auto& [first, end, step, width] = range;
  archive(first, end, step, width);
}

void serialize(auto& archive, LaunchStats& stats) {
  auto& [launches, max_grid] = stats;
  archive(launches, max_grid);
}

void serialize(auto& archive, CountOptions& options) {
  auto& [rays, seed, two_sided, progress, per_ray, hits, faces] = options;
  archive(rays, seed, two_sided, hits);
}

void serialize(auto& archive, Counts& counts) {
  auto& [two_sided, rays, hit_front, hit_back, escaped, received_front, received_back,
         launch_stats] = counts;
  archive(two_sided, rays, hit_front, hit_back, escaped, received_front, received_back,
          launch_stats);
}

void serialize(auto& archive, ViewFactorOptions& options) {
  auto& [by, two_sided, tolerance, max_rays, rays, seed, raw, from, to, progress, workers,
         open_area] = options;
  archive(by, two_sided, tolerance, max_rays, rays, seed, raw, from, to, open_area);
}

void serialize(auto& archive, FactorRound& round) {
  auto& [number, rays] = round;
  archive(number, rays);
}

void serialize(auto& archive, FactorPart& part) {
  auto& [job, rows, row_starts, columns, hits, errors, shared_hits, received_back, launch_stats] =
      part;
  archive(job, rows, row_starts, columns, hits, errors, shared_hits, received_back, launch_stats);
}

void serialize(auto& archive, SunDirection& direction) {
  auto& [toward, hours, weight, time] = direction;
  archive(toward, hours, weight);
}

void serialize(auto& archive, Compass& compass) {
  auto& [up, north] = compass;
  archive(up, north);
}

void serialize(auto& archive, SunOptions& options) {
  auto& [rays, sky_rays, seed, two_sided, sky_patches, per_direction, faces, progress] = options;
  archive(rays, sky_rays, seed, two_sided, sky_patches, per_direction);
}

void serialize(auto& archive, Sunlight& light) {
  auto& [two_sided, daylight_hours, sun_hours, sunlit, exposure, sky_view, ground_view, sky_patches,
         sunlit_by_direction, exposure_by_direction, rays, launch_stats, faces] = light;
  archive(two_sided, daylight_hours, sun_hours, sunlit, exposure, sky_view, ground_view,
          sky_patches, sunlit_by_direction, exposure_by_direction, rays, launch_stats, faces);
}

}  // namespace rayface
