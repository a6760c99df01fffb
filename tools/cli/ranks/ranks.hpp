#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "console/log.hpp"
#include "ranks/local_rank.hpp"
#include "rayface/count.hpp"
#include "rayface/sun.hpp"
#include "rayface/view_factors.hpp"

namespace rayface::cli {

/// The processes that a launcher has started for one job, or this one alone.
///
/// Only rank 0 runs the command, with its files and messages. The others `serve`: when rank 0 calls
/// one of the shared steps below, they enter the same function, and get its arguments there.
class Ranks {
 public:
  /// Like MPI's own state, there may be only one in a process.
  Ranks();
  ~Ranks();

  /// Meets the other ranks, if there are any. Throws InputError if they cannot work together.
  void join(const std::vector<std::string>& arguments);
  [[nodiscard]] bool uses_mpi() const { return communicator_ != nullptr; }
  [[nodiscard]] bool is_first() const;
  /// Runs shared steps until rank 0 calls `finish`.
  void serve();
  /// For a command that shares no step. Says so if there are other ranks.
  void work_alone(const std::string& command);
  void finish();
  /// Has rank 0 print the message, and ends all other ranks.
  void fail(const Failure& failure);

  /// The ranks that share the steps.
  [[nodiscard]] int size() const;

  // The shared steps. Without other ranks, each is the library's own.

  /// Has the others start CUDA, while rank 0 reads the mesh. With `pinned`, all take the card in
  /// the options; otherwise those on a machine take its cards in turn.
  void start_devices(int device, bool pinned);
  [[nodiscard]] Scene prepare(Mesh mesh, SceneOptions options, bool pinned);
  [[nodiscard]] Counts count(const Scene& scene, CountOptions options);
  [[nodiscard]] Sunlight sun(const Scene& scene, std::vector<SunDirection> directions,
                             Compass compass, SunOptions options);
  /// Returns options whose rounds are shared. The scene must outlive them.
  [[nodiscard]] ViewFactorOptions sharing(const Scene& scene, ViewFactorOptions options);
  /// Logs where the ranks traced, and for how long.
  void report();

 private:
  enum class Step { start_devices, prepare, count, sun, factor_round, report, finish };

  /// On rank 0, calls the others into a step.
  void announce(Step step);
  std::vector<FactorPart> factor_round(const Scene& scene, ViewFactorOptions options,
                                       FactorRound round);
  Counts count_own_faces(const Scene& scene, CountOptions options, bool per_ray);
  [[nodiscard]] FaceRange own_faces(const Scene& scene) const;
  /// A long query on rank 0 must not keep it from hearing of a failure.
  [[nodiscard]] Progress checking_others(const Progress& progress);
  template <class Query>
  auto timed(const Query& query);

  /// Null without other ranks.
  std::unique_ptr<Communicator> communicator_;
  bool alone_ = true;
  LocalRank local_rank_;
  std::string device_;
  double seconds_traced_ = 0;
};

}  // namespace rayface::cli
