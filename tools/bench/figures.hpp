// What the benchmark finds. Each time is that of the fastest run; Embree builds only once.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace rayface::bench {

struct BackendFigures {
  std::string device;
  std::uint64_t rays_per_face = 0;
  /// All that were traced, and those of them that met a face.
  std::uint64_t rays = 0, hits = 0;
  double load_seconds = 0, prepare_seconds = 0, trace_seconds = 0;
  /// The prepared faces and their tree, on the back end.
  std::uint64_t scene_bytes = 0;
  /// The most that the process grew, from reading the file to having the counts.
  std::uint64_t host_peak_bytes = 0;

  [[nodiscard]] double rays_per_second() const { return rays / trace_seconds; }
};

/// Embree on the rays of the CPU back end.
struct EmbreeFigures {
  std::string version;
  /// The fastest way to call it.
  std::string mode;
  double build_seconds = 0, rays_per_second = 0;
  std::uint64_t hits = 0;
  /// Rays that end on another face than in rayface, with and without a coplanar face, a contact or
  /// a grazed edge to explain it.
  std::uint64_t explained = 0, unexplained = 0;
};

struct SceneFigures {
  std::string name;
  std::uint64_t faces = 0, triangles = 0;
  std::optional<BackendFigures> gpu;
  BackendFigures cpu;
  std::optional<EmbreeFigures> embree;
  /// The checks that failed.
  std::vector<std::string> faults;
};

}  // namespace rayface::bench
