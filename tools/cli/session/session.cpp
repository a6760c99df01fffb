#include "session/session.hpp"

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <future>
#include <optional>
#include <thread>

#include "console/progress_bar.hpp"
#include "console/wording.hpp"
#include "rayface/patches.hpp"

namespace rayface::cli {
namespace {

/// A wrong guess costs only time: the scene chooses its back end from the true number.
std::uint64_t guess_face_count(const std::filesystem::path& file) {
  constexpr std::uint64_t kBytesPerFace = 48;
  std::error_code no_size;
  const std::uint64_t bytes = std::filesystem::file_size(file, no_size);
  return no_size ? 0 : bytes / kBytesPerFace;
}

/// Unlike that of std::async, the future may be dropped without waiting. Nobody need read its
/// error: the scene meets the same one, and throws it or takes the CPU.
std::future<void> start_device_aside(int device, const Rehearsal& rehearse) {
  std::packaged_task<void()> task([=] { start_device(device, rehearse); });
  std::future<void> started = task.get_future();
  std::thread(std::move(task)).detach();
  return started;
}

Mesh cut_into_patches(const Mesh& mesh, const CommonOptions& options) {
  Mesh patches = subdivide(mesh, options.max_edge, options.scene.flip);
  spdlog::info("Cut {} into {} with edges up to {}", counted(mesh.face_count(), "face"),
               counted(patches.face_count(), "patch"), options.max_edge);
  return patches;
}

void warn_of_faces_without_area(const Scene& scene) {
  const std::span<const double> areas = scene.areas();
  const std::vector<std::uint32_t>& parents = scene.mesh().parents;
  constexpr std::size_t kMostNamed = 5;
  std::vector<std::size_t> named;
  std::size_t total = 0;
  for (std::size_t face = 0; face < areas.size(); ++face) {
    if (areas[face] == 0 && total++ < kMostNamed) {
      named.push_back(parents.empty() ? face : parents[face]);
    }
  }
  if (total == 0) return;
  spdlog::warn("{} with no area will shoot no rays: face {}{}", counted(total, "face"),
               fmt::join(named, ", "), total > named.size() ? ", ..." : "");
}

}  // namespace

Session::Session(const CommonOptions& options, Ranks& ranks)
    : options_(&options), ranks_(&ranks), outputs_(options) {
  const unsigned threads = options.scene.threads;
  if (threads > 0) thread_limit_.emplace(tbb::global_control::max_allowed_parallelism, threads);
}

Scene Session::prepare(std::uint64_t rays, const Rehearsal& rehearse) {
  return prepare([&](std::uint64_t /*faces*/) { return rays * options_->sides(); }, rehearse);
}

Scene Session::prepare(const std::function<std::uint64_t(std::uint64_t faces)>& rays_for,
                       const Rehearsal& rehearse) {
  SceneOptions options = options_->scene;
  options.device = options_->device.value_or(0);
  const bool pinned = options_->device.has_value();
  const auto wants_gpu = [&](std::uint64_t faces) {
    options.expected_rays = rays_for(faces) / ranks_->size();
    return prefers_gpu(faces, options);
  };

  std::future<void> cuda;
  const auto start_cuda = [&] {
    cuda = start_device_aside(options.device, rehearse);
    ranks_->start_devices(options.device, pinned);
  };
  if (wants_gpu(guess_face_count(options_->scene_source()))) start_cuda();
  Mesh mesh;
  timed("load", [&] {
    mesh = read_mesh(options_->scene_file, {.threads = options.threads});
    if (options_->max_edge > 0) mesh = cut_into_patches(mesh, *options_);
  });
  timed("cuda_start", [&] {
    const bool wanted = wants_gpu(mesh.face_count());
    if (wanted && !cuda.valid()) start_cuda();
    // Under MPI the exit handlers run, which must not meet CUDA as it starts.
    if (cuda.valid() && (wanted || ranks_->uses_mpi())) cuda.wait();
  });
  std::optional<Scene> scene;
  timed("prepare", [&] { scene = ranks_->prepare(std::move(mesh), options, pinned); });

  stats_.backend = scene->backend();
  stats_.device = scene->device_name();
  stats_.faces = scene->mesh().face_count();
  stats_.memory_bytes = scene->memory_bytes();
  warn_of_faces_without_area(*scene);
  return std::move(*scene);
}

void Session::trace(const std::function<void(const Progress&)>& query) {
  trace_phase_ = stats_.phases.size();
  timed("trace", [&] {
    const ProgressBar bar;
    query([&bar](std::uint64_t done, std::uint64_t total) { bar.update(done, total); });
  });
}

void Session::split_from_trace(const std::string& phase, double seconds) {
  stats_.phases[trace_phase_].seconds -= seconds;
  add_seconds(phase, seconds);
  spdlog::debug("of which {}: {}", phase, duration(seconds));
}

void Session::write(const std::function<Result()>& make_result) {
  timed("write", [&] { outputs_.publish(make_result()); });
}

void Session::report(std::uint64_t rays, const LaunchStats& launch_stats) {
  const double total_seconds = since_start_.elapsed().count();
  const double trace_seconds = stats_.phases[trace_phase_].seconds;
  stats_.rays = rays;
  stats_.launch_stats = launch_stats;
  stats_.phases.push_back({"total", total_seconds});
  outputs_.publish(stats_);

  ranks_->report();
  if (rays == 0) {
    return spdlog::info("Took {} on {} ({})", duration(total_seconds), backend_name(stats_.backend),
                        stats_.device);
  }
  spdlog::info("Traced {} {} {} on {} ({})", counted(rays, "ray"),
               options_->offer.faces_shoot ? "from" : "among", counted(stats_.faces, "face"),
               backend_name(stats_.backend), stats_.device);
  spdlog::info("Took {}, of which {} tracing at {} rays a second", duration(total_seconds),
               duration(trace_seconds), roughly(static_cast<double>(rays) / trace_seconds));
}

void Session::timed(const std::string& phase, const std::function<void()>& step) {
  const spdlog::stopwatch stopwatch;
  step();
  const double seconds = stopwatch.elapsed().count();
  add_seconds(phase, seconds);
  spdlog::debug("{}: {}", phase, duration(seconds));
}

void Session::add_seconds(const std::string& phase, double seconds) {
  const auto earlier = std::ranges::find(stats_.phases, phase, &RunStats::Phase::name);
  if (earlier == stats_.phases.end()) return stats_.phases.push_back({phase, seconds});
  earlier->seconds += seconds;
}

}  // namespace rayface::cli
