#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "check/model.hpp"

namespace rayface::checking {

/// Faces in groups, which are numbered in the order of their first faces.
class Grouping {
 public:
  Grouping() = default;
  /// Groups the faces by `key(face)`, which is below twice the number of faces.
  Grouping(const Model& model, const std::function<std::uint32_t(std::uint32_t face)>& key);

  [[nodiscard]] std::size_t size() const { return areas_.size(); }
  [[nodiscard]] std::uint32_t of(std::uint32_t face) const { return of_face_[face]; }
  /// That of the side's face, or kNone for Side::none.
  [[nodiscard]] std::uint32_t of(Side side) const {
    return side == Side::none ? kNone : of(index_of(side));
  }
  [[nodiscard]] double area(std::uint32_t group) const { return areas_[group]; }
  [[nodiscard]] std::span<const std::uint32_t> faces(std::uint32_t group) const {
    return std::span(faces_).subspan(starts_[group], starts_[group + 1] - starts_[group]);
  }

 private:
  std::vector<std::uint32_t> of_face_, starts_, faces_;
  std::vector<double> areas_;
};

/// Whether a component is closed, and if so where it points once its minority is turned.
enum class Closure : std::uint8_t { open, outward, inward };

/// How the faces hang together. Two faces agree along an edge if they run through it in opposite
/// directions.
struct Topology {
  explicit Topology(const Model& model);

  [[nodiscard]] Closure closure_of(std::uint32_t face) const {
    return closures[components.of(face)];
  }

  /// Joined by edges along which they agree.
  Grouping pieces;
  /// Manifold components: pieces, joined wherever they disagree although they are one surface.
  Grouping components;
  /// Components, joined by any vertex.
  Grouping parts;
  /// Turning these faces, the lesser area of each component, would make all its pieces agree.
  Flags minority;
  /// For each component.
  std::vector<Closure> closures;
  /// The edges of only one face.
  std::vector<std::uint32_t> boundary_edges;
};

}  // namespace rayface::checking
