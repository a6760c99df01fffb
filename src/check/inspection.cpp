#include "check/inspection.hpp"

#include "check/turn_round.hpp"

namespace rayface::checking {
namespace {

/// Real scenes hold after two or three.
constexpr int kMostCopies = 6;

/// A duplicate follows its original, and so stays one.
bool is_to_turn(const Inspection& inspection, std::uint32_t face) {
  const std::uint32_t original = inspection.model.original(face);
  return inspection.model.area(original) > 0 && inspection.orientation.turned[original] != 0;
}

Mesh turned_mesh(const Inspection& inspection) {
  Mesh mesh = inspection.model.mesh();
  for (std::uint32_t face = 0; face < mesh.face_count(); ++face) {
    if (!is_to_turn(inspection, face)) continue;
    turn_round(std::span(mesh.corners).subspan(mesh.face_starts[face], mesh.face(face).size()));
  }
  return mesh;
}

}  // namespace

Turns::Turns(const Scene& scene, std::uint64_t seed, bool recheck, const Prober::Tally& tally)
    : turned_(scene.mesh().face_count()), walls_(turned_.size()) {
  SceneOptions options = scene.options();
  options.backend = scene.backend();
  options.expected_rays = 1;  // Most copies get only a few paths from each face.
  last_.emplace(scene, seed, tally);
  for (int copies = 0; note_turns() && recheck && copies < kMostCopies; ++copies) {
    Mesh mesh = turned_mesh(*last_);
    last_.reset();
    last_.emplace(copy_.emplace(std::move(mesh), options), seed, tally);
  }
}

bool Turns::note_turns() {
  const Shell& shell = last_->orientation.shell;
  bool any = false;
  for (std::uint32_t face = 0; face < turned_.size(); ++face) {
    if (shell.is_room) walls_[face] |= shell.faces[face];
    if (!is_to_turn(*last_, face)) continue;
    turned_[face] ^= 1U;
    any = true;
  }
  return any;
}

}  // namespace rayface::checking
