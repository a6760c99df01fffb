#include "ranks/ranks.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <optional>

#include <spdlog/stopwatch.h>
#include "console/wording.hpp"
#include "ranks/communicator.hpp"
#include "ranks/launcher.hpp"
#include "ranks/messages.hpp"
#include "ranks/ray_table.hpp"
#include "rayface/devices.hpp"
#include "rayface/error.hpp"
#include "rayface/parts.hpp"

namespace rayface::cli {
namespace {

/// Where a rank traced, and for how long.
struct Timing {
  std::string device;
  double seconds = 0;

  void serialize(auto& archive) { archive(device, seconds); }
};

void log_timings(const std::vector<Timing>& timings) {
  for (std::size_t rank = 0; rank < timings.size(); ++rank) {
    spdlog::debug("rank {}: {} on {}", rank, duration(timings[rank].seconds), timings[rank].device);
  }
  const auto [quickest, slowest] = std::ranges::minmax_element(timings, {}, &Timing::seconds);
  spdlog::info("Shared among {} ranks, which took from {} to {} (rank {} on {})", timings.size(),
               duration(quickest->seconds), duration(slowest->seconds), slowest - timings.begin(),
               slowest->device);
}

std::string describe_device(const Scene& scene) {
  if (scene.backend() == Backend::cpu) return "cpu, " + scene.device_name();
  return fmt::format("cuda device {}, {}", scene.options().device, scene.device_name());
}

}  // namespace

Ranks::Ranks() = default;
Ranks::~Ranks() = default;

void Ranks::join(const std::vector<std::string>& arguments) {
  std::unique_ptr<Transport> transport = start_transport();
  undo_default_binding();
  if (!transport) return;
  communicator_ = std::make_unique<Communicator>(std::move(transport));
  alone_ = false;
  if (!is_first()) spdlog::set_level(spdlog::level::off);
  local_rank_ = find_local_rank(*communicator_, arguments);
}

bool Ranks::is_first() const { return !communicator_ || communicator_->rank() == 0; }

int Ranks::size() const { return alone_ ? 1 : communicator_->size(); }

void Ranks::serve() {
  std::optional<Scene> scene;
  for (Step step{}; step != Step::finish;) {
    communicator_->broadcast(step);
    if (step == Step::start_devices) start_devices(0, false);
    if (step == Step::prepare) scene = prepare({}, {}, false);
    if (step == Step::count) static_cast<void>(count(*scene, {}));
    if (step == Step::sun) static_cast<void>(sun(*scene, {}, {}, {}));
    if (step == Step::factor_round) factor_round(*scene, {}, {});
    if (step == Step::report) report();
  }
}

void Ranks::work_alone(const std::string& command) {
  if (alone_) return;
  spdlog::warn("'{}' does not share its work among ranks: rank 0 does it alone", command);
  alone_ = true;
}

void Ranks::finish() {
  if (!communicator_) return;
  announce(Step::finish);
  communicator_->transport().finish();
}

void Ranks::fail(const Failure& failure) {
  if (!is_first()) communicator_->report_and_wait(failure);
  log_failure(failure);
  if (communicator_) communicator_->transport().abort(static_cast<int>(failure.status));
}

void Ranks::start_devices(int device, bool pinned) {
  if (alone_) return;
  announce(Step::start_devices);
  communicator_->broadcast(device, pinned);
  if (is_first()) return;
  try {
    start_device(pinned ? device : card_of(local_rank_));
  } catch (const DeviceError&) {
    // The scene meets the same error, and throws it or takes the CPU.
  }
}

Scene Ranks::prepare(Mesh mesh, SceneOptions options, bool pinned) {
  if (alone_) return Scene(std::move(mesh), options);
  announce(Step::prepare);
  communicator_->broadcast(mesh, options, pinned);
  if (options.threads == 0) options.threads = local_rank_.threads;
  if (!pinned && prefers_gpu(mesh.face_count(), options)) options.device = card_of(local_rank_);
  Scene scene(std::move(mesh), options);
  device_ = describe_device(scene);
  return scene;
}

template <class Query>
auto Ranks::timed(const Query& query) {
  const spdlog::stopwatch stopwatch;
  auto part = query();
  seconds_traced_ += stopwatch.elapsed().count();
  return part;
}

Counts Ranks::count(const Scene& scene, CountOptions options) {
  if (alone_) return rayface::count(scene, options);
  announce(Step::count);
  bool per_ray = static_cast<bool>(options.per_ray);
  communicator_->broadcast(options, per_ray);

  // Each part has a row for every face, so they are added up on their way through the tree.
  std::vector<Counts> parts;
  parts.push_back(timed([&] { return count_own_faces(scene, options, per_ray); }));
  for (const int child : communicator_->children())
    communicator_->receive(child, parts.emplace_back());
  Counts sum = merge(std::move(parts));
  if (!is_first()) communicator_->send({communicator_->parent()}, sum);
  return sum;
}

Counts Ranks::count_own_faces(const Scene& scene, CountOptions options, bool per_ray) {
  options.faces = own_faces(scene);
  options.progress = checking_others(options.progress);
  std::optional<RayTable> table;
  if (per_ray && is_first()) {
    table.emplace(options, scene.mesh().face_count(), size(), [&](int rank) {
      RayTable::Piece piece;
      communicator_->receive(rank, piece);
      return piece;
    });
    options.per_ray = [&](auto piece) { table->append(piece); };
  } else if (per_ray) {
    options.per_ray = [&](auto piece) {
      communicator_->send({0}, RayTable::Piece(piece.begin(), piece.end()));
    };
  }
  return rayface::count(scene, options);
}

Sunlight Ranks::sun(const Scene& scene, std::vector<SunDirection> directions, Compass compass,
                    SunOptions options) {
  if (alone_) return rayface::sun(scene, directions, compass, options);
  announce(Step::sun);
  communicator_->broadcast(directions, compass, options);
  options.faces = own_faces(scene);
  options.progress = checking_others(options.progress);
  std::vector<Sunlight> parts = communicator_->gather(
      timed([&] { return rayface::sun(scene, directions, compass, options); }));
  return is_first() ? merge(std::move(parts)) : Sunlight{};
}

ViewFactorOptions Ranks::sharing(const Scene& scene, ViewFactorOptions options) {
  if (alone_) return options;
  options.workers = [this, &scene, options](const FactorRound& round) {
    return factor_round(scene, options, round);
  };
  return options;
}

std::vector<FactorPart> Ranks::factor_round(const Scene& scene, ViewFactorOptions options,
                                            FactorRound round) {
  announce(Step::factor_round);
  communicator_->broadcast(options, round);
  options.progress = checking_others({});
  return communicator_->gather(
      timed([&] { return view_factor_part(scene, options, own_faces(scene), round); }));
}

void Ranks::report() {
  if (alone_) return;
  announce(Step::report);
  const std::vector<Timing> timings = communicator_->gather(Timing{device_, seconds_traced_});
  if (is_first()) log_timings(timings);
}

void Ranks::announce(Step step) {
  if (is_first()) communicator_->broadcast(step);
}

FaceRange Ranks::own_faces(const Scene& scene) const {
  return faces_of_worker(scene.mesh().face_count(), communicator_->rank(), communicator_->size());
}

Progress Ranks::checking_others(const Progress& progress) {
  return [this, progress](std::uint64_t done, std::uint64_t total) {
    communicator_->check_others();
    if (progress) progress(done, total);
  };
}

}  // namespace rayface::cli
