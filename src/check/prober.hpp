#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "check/model.hpp"
#include "rayface/query.hpp"

namespace rayface::checking {

/// In the frame. The direction has unit length.
struct Probe {
  Vec3d origin, direction;
};

struct ProbeHit {
  /// Of an original face, or Side::none.
  Side side = Side::none;
  /// In the frame.
  float distance = 0;
};

/// Casts the checks' own rays, a batch at a time.
class Prober {
 public:
  /// Is told of each batch once it is traced.
  using Tally = std::function<void(std::uint64_t rays, const LaunchStats&)>;

  Prober(const Model& model, Tally tally) : model_(&model), tally_(std::move(tally)) {}

  /// The first hit of `make(i)` for each i below `count`. `make` is called on several threads.
  [[nodiscard]] std::vector<ProbeHit> trace(std::size_t count,
                                            const std::function<Probe(std::size_t)>& make) const;

 private:
  const Model* model_;
  Tally tally_;
};

}  // namespace rayface::checking
