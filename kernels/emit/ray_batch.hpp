// A range of emitters, each shooting the same range of its rays. It is the 2-D domain of the
// tracing kernels, with a row for each emitter along x and its rays along y.
#pragma once

#include "kernels/emit/emit.hpp"
#include "kernels/geometry/scene_view.hpp"

namespace rayface {

struct RayBatch {
  SceneView scene;
  Emitters emitters;
  Samples samples;
  /// The order in which the emitters shoot, or null for that of their numbers.
  const std::uint32_t* order;
  bool two_sided;
  /// Counted along that order, with each front next to its back.
  std::uint64_t first_row, rows;
  std::uint64_t first_ray, rays;
  /// If set, the emitter of each row. All have area, and `order` is not used.
  const Emitter* chosen = nullptr;

  /// What shoots at `x`. It is none if it has no area.
  [[nodiscard]] RF_INLINE Emitter emitter(std::uint64_t x) const {
    const auto row = static_cast<std::uint32_t>(first_row + x);
    if (chosen != nullptr) return chosen[row];
    const std::uint32_t place = two_sided ? row / 2 : row;
    const auto found =
        side_of<Emitter>(order != nullptr ? order[place] : place, two_sided && row % 2 != 0);
    return emitters.area[emitters.entry(found)] > 0 ? found : Emitter::none;
  }

  /// An emitter's ray numbered `first`, or a packet from it on. Numbers past the last ray repeat
  /// that one.
  template <class Real>
  [[nodiscard]] RF_INLINE Ray<Real> emit(Emitter from, std::uint64_t first) const {
    const Departure<Real> departure = depart<Real>(scene.faces, emitters, from, [&](int index) {
      return samples.at(from, min(first + index, samples.rays - 1));
    });
    return spawn_diffuse_ray(departure.from, departure.direction_u, departure.direction_v, [&] {
      return !emitters.open &&
             scene.faces.layer_of(lane(departure.from.side, 0) / 2).has(Layer::Flag::solid);
    });
  }

  [[nodiscard]] RF_INLINE RayQuery query(const Ray<float>& ray) const {
    return {ray, FLT_MAX, emitters.open};
  }
};

/// A batch's rays as a RaySource, one row after another, from the ray numbered `first` on.
struct EmittedRays {
  static constexpr bool kLeaveFaces = true;

  RayBatch batch;
  std::uint64_t first;

  [[nodiscard]] EmittedRays after(std::uint64_t count) const { return {batch, first + count}; }

  [[nodiscard]] RF_INLINE Emitter emitter(std::uint64_t i) const {
    return batch.emitter((first + i) / batch.rays);
  }

  [[nodiscard]] RF_INLINE RayQuery aim(std::uint64_t i) const {
    const Emitter from = emitter(i);
    if (from == Emitter::none) return RayQuery::none();
    return batch.query(batch.emit<float>(from, batch.first_ray + (first + i) % batch.rays));
  }
};

}  // namespace rayface
