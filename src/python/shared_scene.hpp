#pragma once

#include <memory>
#include <mutex>
#include <shared_mutex>

#include "binding.hpp"
#include "rayface/error.hpp"
#include "rayface/scene.hpp"

namespace rayface::python {

/// Python's Scene. Where C++ forbids moving the vertices during a query, Python has to prevent it.
class SharedScene : public Scene {
 public:
  explicit SharedScene(Scene scene) : Scene(std::move(scene)) {}

  /// Keeps the vertices in place. It may wait for a move, and so must not be called with the GIL.
  [[nodiscard]] auto hold() const { return std::shared_lock(in_use_); }

  /// Runs a job that reads the scene, without the GIL.
  template <class Job>
  auto query(const Job& job) const {
    return without_gil([&] {
      const auto lock = hold();
      return job();
    });
  }

  /// It does not wait for queries, because it may be called from the progress of one.
  void move(const Vectors& vertices) {
    run_without_gil([&] {
      const std::unique_lock lock(in_use_, std::try_to_lock);
      if (!lock) throw Error("the vertices cannot be moved while the scene is in use");
      move_vertices(vertices);
      snapshot_.reset();
    });
  }

  /// The mesh as it is now. Python's arrays are views, which a later move must not change.
  [[nodiscard]] std::shared_ptr<Mesh> snapshot() const {
    return query([&] {
      const std::scoped_lock lock(copying_);
      if (!snapshot_) snapshot_ = std::make_shared<Mesh>(mesh());
      return snapshot_;
    });
  }

 private:
  mutable std::shared_mutex in_use_;
  mutable std::mutex copying_;
  mutable std::shared_ptr<Mesh> snapshot_;
};

}  // namespace rayface::python
