#include <fmt/core.h>

#include "backend/free_memory.hpp"
#include "mesh/patches/blocks.hpp"
#include "mesh/polygon/triangulate.hpp"
#include "mesh/rounding.hpp"
#include "mesh/validate.hpp"
#include "rayface/error.hpp"
#include "rayface/patches.hpp"

namespace rayface {
namespace {

using patches::Lines;
using patches::Outlines;
using patches::QuadBlock;

/// The blocks of all faces. A face that stays whole has none.
struct Plan {
  std::vector<QuadBlock> blocks;
  /// Where each face's blocks start, followed by their number.
  std::vector<std::uint32_t> starts{0};
};

Plan plan_blocks(const Mesh& mesh, double max_edge, bool flip, Lines& lines) {
  const std::vector<std::uint32_t> triangles = triangulate(mesh, flip);
  Plan plan;
  for (std::size_t face = 0; face < mesh.face_count() - mesh.blocker_count; ++face) {
    add_blocks(mesh.face(face), triangles_of(mesh, face, std::span(triangles)), max_edge, lines,
               plan.blocks);
    plan.starts.push_back(plan.blocks.size());
  }
  plan.starts.resize(mesh.face_count() + 1, plan.starts.back());
  return plan;
}

void require_few_patches(const Plan& plan, double max_edge, const Lines& lines) {
  double count = 0;
  for (const QuadBlock& block : plan.blocks) count += count_patches(block, max_edge, lines);
  if (!(count <= kMaxPatches)) {
    throw InputError(fmt::format(
        "edges of at most {} would make {:.2g} patches, past the limit of {}: the length is in the "
        "mesh's own unit",
        max_edge, count, kMaxPatches));
  }
  constexpr std::uint64_t kBytesPerPatch = 300;
  require_host_memory(static_cast<std::uint64_t>(count) * kBytesPerPatch, "cutting the patches",
                      "allow longer edges");
}

/// Builds the mesh of patches, face by face.
class Assembler {
 public:
  Assembler(const Mesh& mesh, Lines& lines) : mesh_(mesh), lines_(lines) {}

  void add_whole(std::uint32_t face) {
    const auto corners = mesh_.face(face);
    for (std::size_t i = 0; i < corners.size(); ++i) {
      lines_.append_corners(lines_.find(corners[i], corners[(i + 1) % corners.size()]),
                            result_.corners);
    }
    end_patch(face);
  }

  void add_patch(std::uint32_t face, const Outlines& outlines, std::size_t patch) {
    for (std::uint32_t i = outlines.starts[patch]; i < outlines.starts[patch + 1]; ++i) {
      lines_.append_corners(outlines.edges[i], result_.corners);
    }
    end_patch(face);
  }

  Mesh finish() {
    result_.vertices = lines_.take_vertices();
    result_.rounding = rounding_of(mesh_);
    result_.blocker_count = mesh_.blocker_count;
    result_.objects = {mesh_.objects.names, inherited(mesh_.objects.of_face)};
    result_.groups = {mesh_.groups.names, inherited(mesh_.groups.of_face)};
    result_.materials = {mesh_.materials.names, inherited(mesh_.materials.of_face)};
    result_.material_library = mesh_.material_library;
    result_.missing_libraries = mesh_.missing_libraries;
    if (!mesh_.parents.empty()) result_.parents = inherited(mesh_.parents);
    return std::move(result_);
  }

 private:
  /// Corners can coincide where a face is smaller than the rounding of its coordinates.
  void end_patch(std::uint32_t face) {
    std::vector<std::uint32_t>& corners = result_.corners;
    const std::uint32_t first = result_.face_starts.back();
    if (corners.size() < first + 3) corners.resize(first + 3, mesh_.face(face)[0]);
    result_.face_starts.push_back(corners.size());
    result_.parents.push_back(face);
  }

  [[nodiscard]] std::vector<std::uint32_t> inherited(std::span<const std::uint32_t> of_face) const {
    std::vector<std::uint32_t> of_patch(of_face.empty() ? 0 : result_.parents.size());
    for (std::size_t i = 0; i < of_patch.size(); ++i) of_patch[i] = of_face[result_.parents[i]];
    return of_patch;
  }

  const Mesh& mesh_;
  Lines& lines_;
  Mesh result_;
};

}  // namespace

Mesh subdivide(const Mesh& mesh, double max_edge, bool flip) {
  if (!(max_edge > 0)) throw InputError("the longest edge of a patch must be above 0");
  validate(mesh);
  Lines lines(mesh.vertices);
  const Plan plan = plan_blocks(mesh, max_edge, flip, lines);
  require_few_patches(plan, max_edge, lines);

  Outlines outlines;
  std::vector<std::size_t> first_patch{0};
  for (const QuadBlock& block : plan.blocks) {
    cut(block, max_edge, lines, outlines);
    first_patch.push_back(outlines.size());
  }

  Assembler assembler(mesh, lines);
  for (std::uint32_t face = 0; face < mesh.face_count(); ++face) {
    const std::size_t first = first_patch[plan.starts[face]];
    const std::size_t end = first_patch[plan.starts[face + 1]];
    if (first == end) assembler.add_whole(face);
    for (std::size_t patch = first; patch < end; ++patch)
      assembler.add_patch(face, outlines, patch);
  }
  return assembler.finish();
}

}  // namespace rayface
