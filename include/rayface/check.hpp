#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "rayface/output_file.hpp"
#include "rayface/query.hpp"
#include "rayface/scene.hpp"
#include "rayface/surfaces.hpp"
#include "rayface/table.hpp"

// Finds what spoils a radiation model, and writes a mended copy.

namespace rayface {

/// What `check` can find in a face, the gravest first.
enum class Flaw : std::uint8_t {
  inside_out,   ///< It is a wall of a furnished room whose faces all point outward.
  reversed,     ///< It points into its solid, out of its room, or against its surface.
  hole,         ///< It borders a gap through which rays leak from a room.
  duplicate,    ///< An earlier face has the same corners, the same front and the same names.
  overlapping,  ///< It covers part of another face in the same plane.
  thin_sheet,   ///< Other faces' rays are lost on its back. It may be meant, or reversed.
  hidden,       ///< All of it is buried: it has no open area.
  bent,         ///< Its corners are far from one plane.
  no_area,
  // The rest are often meant, and count as notes.
  outward,  ///< It points out of a lone shell: right for an object, wrong for a room.
  opening,  ///< As `hole`, but so wide that it may be a room's open side.
  inset,    ///< It lies wholly on a larger surface of another name, as a lamp in a ceiling does.
};

/// "inside_out", "reversed" and so on.
[[nodiscard]] const char* flaw_name(Flaw flaw);

/// All the faces that have one flaw.
struct Finding {
  Flaw flaw = Flaw::reversed;
  /// False for a note.
  bool is_fault = true;
  /// The largest first.
  std::vector<std::uint32_t> faces;
  /// For a duplicate, an overlap or an inset, the face that each lies on. Otherwise empty.
  std::vector<std::uint32_t> others;
  /// Their share of the scene's area. For a hole or an opening, the share of the room's rays that
  /// leak.
  double share = 0;
  /// What is wrong, and what to do about it: a sentence each.
  std::string problem, advice;
};

struct CheckOptions {
  std::uint64_t seed = 0;
  /// The model is meant for two-sided queries, in which it does not matter where a face points.
  bool two_sided = false;
  Progress progress{};
  /// Checks a copy with the faces turned, until that has none to turn. Without it, an untidy mesh
  /// is checked sooner, but a few reversed faces may be missed. Either way, the other findings are
  /// those of the mended mesh.
  bool recheck = true;
};

struct CheckReport {
  /// In the order of `Flaw`, and none without faces. A face may be in several.
  std::vector<Finding> findings;
  /// All the rays that were traced.
  std::uint64_t rays = 0;
  LaunchStats launch_stats;
};

/// Judges the mesh by its shape and by rays. The report is the same on every back end.
[[nodiscard]] CheckReport check(const Scene& scene, const CheckOptions& options = {});

/// The columns of `rayface check`. The table borrows from the scene.
[[nodiscard]] Table check_table(const Scene& scene, const CheckReport& report,
                                GroupBy by = GroupBy::face);

/// The scene's mesh with its reversed and inside-out faces turned and its duplicates dropped. A
/// scene that was prepared with `flip` needs it no more.
[[nodiscard]] Mesh fixed_mesh(const Scene& scene, const CheckReport& report);

/// Copies `source`, the OBJ file that the scene was read from, with the changes of `fixed_mesh` and
/// all else as it is. The copy is to lie in `folder`, and finds its libraries from there. Throws
/// InputError if `source` has other faces than the scene, and leaves it to the caller to commit.
void write_fixed_obj(const Scene& scene, const CheckReport& report,
                     const std::filesystem::path& source, const std::filesystem::path& folder,
                     OutputFile& file);

/// Writes any mesh as OBJ, with its names. Unless `library` is empty, it names that MTL file.
void write_obj(const Mesh& mesh, OutputFile& file, const std::string& library = "");

/// Writes the mesh's material library.
void write_mtl(const Mesh& mesh, OutputFile& file);

}  // namespace rayface
