#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rayface/count.hpp"
#include "rayface/scene.hpp"
#include "rayface/surfaces.hpp"
#include "rayface/table.hpp"

namespace rayface {

/// The tightest tolerance. Below it, the rounding of single precision would outweigh the noise.
inline constexpr double kMinTolerance = 1e-7;

/// A round of rays, for workers to share. A fixed number of rays takes one round, and a tolerance
/// takes a few, each of which follows from the hits of those before.
struct FactorRound {
  std::uint64_t number = 0;
  /// For each surface. It may be left empty for round 0, which follows from the options alone.
  std::vector<std::uint64_t> rays{};
};

/// Where some faces' rays ended in one round. It is plain data, to be stored or sent as it is.
struct FactorPart {
  /// A hash of the surfaces, the seed and the round's number.
  std::uint64_t job = 0;
  /// The surfaces that this part shot alone, and their hits in compressed rows.
  std::vector<std::uint32_t> rows;
  std::vector<std::uint64_t> row_starts;
  std::vector<std::uint32_t> columns;
  std::vector<double> hits;
  std::vector<float> errors;
  /// Its faces' hits in the surfaces of many rays, whose faces the parts share.
  std::vector<std::uint64_t> shared_hits;
  /// As ViewFactorReport has them.
  std::vector<std::uint64_t> received_back;
  LaunchStats launch_stats;
};

struct ViewFactorOptions {
  /// What a surface, and so a row and a column, stands for. By face, it is a patch if there are
  /// any.
  GroupBy by = GroupBy::face;
  /// Makes the back of each surface a surface of its own: 2s is the front of s, 2s + 1 its back.
  bool two_sided = false;
  /// Rays are added where they are needed until no entry's standard error is larger than this.
  double tolerance = 1e-3;
  /// The most rays that one surface spends on `tolerance`.
  std::uint64_t max_rays = 1'000'000'000'000;
  /// If not 0, takes the place of `tolerance`: a surface shoots this many rays for each of its
  /// faces, spread over them by area.
  std::uint64_t rays = 0;
  std::uint64_t seed = 0;
  /// Gives each row's plain shares of its own rays, without reciprocity.
  bool raw = false;
  /// The rows and the columns to compute, as names or shell patterns; empty for all. By face, they
  /// match a face's number, object, group or material. All other faces still block rays.
  std::vector<std::string> from{}, to{};
  /// Under a tolerance, its total grows as the need for rays becomes known.
  Progress progress{};
  /// If set, shoots each round in place of the scene. It returns `view_factor_part` for ranges that
  /// hold each face once, in any order. The matrix is the same, bit for bit.
  std::function<std::vector<FactorPart>(const FactorRound&)> workers{};
  /// Gives factors per open area, which is then what `areas` holds. Otherwise they are per whole
  /// area, and the share of it that is buried is in `back`.
  bool open_area = false;
};

/// A view factor for each surface, with its standard error.
struct FactorColumn {
  std::vector<double> factors;
  std::vector<float> errors;
};

/// How far a matrix can be trusted, and what it cost.
struct ViewFactorReport {
  /// Whether `max_rays` ended the run before the tolerance was met.
  bool capped = false;
  double largest_error = 0;

  // The next four are 0 or empty for a raw matrix.
  /// Before pooling: the largest |A_i F_ij - A_j F_ji| / max(A_i, A_j).
  double reciprocity_residual = 0;
  /// After pooling and before scaling: the largest distance of a row's sum from 1.
  double closure_residual = 0;
  /// The largest part of a row that scaling could not place. It is in `escaped` or `back` if the
  /// row has rays there, and otherwise on the diagonal.
  double unplaced = 0;
  /// The surfaces whose residual is too large to be noise, the worst first.
  std::vector<std::uint32_t> inconsistent;

  /// For each face, the rays that ended on its back and so in `back`.
  std::vector<std::uint64_t> received_back;

  /// All the rays that were traced, with those of the trial run.
  std::uint64_t rays = 0;
  LaunchStats launch_stats;
  /// Tracing and pooling; closing the rows; bringing the matrix to the host.
  double trace_seconds = 0, balance_seconds = 0, fetch_seconds = 0;
};

/// A square sparse matrix in compressed rows: entry (i, j) is the share of what leaves surface i
/// that arrives at surface j. With `escaped` and `back`, each row that shot sums to 1, unless
/// ViewFactorOptions::to left columns out. It does not refer to the scene.
struct ViewFactors {
  bool two_sided = false;
  /// The name of each object, group or material, which both its sides share. Empty by face.
  std::vector<std::string> names;
  /// For each surface, its area and the rays behind its row. A row without rays has no entries.
  std::vector<double> areas;
  std::vector<std::uint64_t> rays;

  /// Where each row starts in the next three arrays, followed by their size.
  std::vector<std::uint64_t> row_starts;
  /// Ascending within a row.
  Values<std::uint32_t> columns;
  /// All above 0.
  Values<double> factors;
  /// The standard error of each factor.
  Values<float> errors;

  /// The share of each row that meets nothing, and that meets a back or a blocker or is buried.
  FactorColumn escaped, back;
  /// A hash of the faces' corners and of the side that is their front. A file may lack it.
  std::optional<std::uint64_t> geometry;
  ViewFactorReport report;

  [[nodiscard]] std::size_t size() const { return areas.size(); }
  /// One entry, which is 0 if it is not stored. Both surfaces must be below `size()`.
  [[nodiscard]] double factor(std::size_t from, std::size_t to) const;
  /// A surface's name or face number, without its side.
  [[nodiscard]] std::string name(std::size_t surface) const;
};

/// Estimates the view factors between a scene's surfaces. Unless `raw` is set, reciprocity and
/// closure hold to 1e-9. The matrix depends on the mesh and the options alone, bit for bit.
/// One that is too large for the card is traced there in batches and put together on the host.
/// Throws InputError for an option out of range, a pattern that matches no surface, or parts that
/// do not add up to their round. A matrix that cannot fit in memory is refused at the start.
[[nodiscard]] ViewFactors view_factors(const Scene& scene, const ViewFactorOptions& options = {});

/// As `view_factors` for a raw matrix, of any size. It hands `take` one batch of rows after
/// another, from first to last, each as a matrix whose other rows are empty. It returns all but
/// the entries.
ViewFactors stream_view_factors(const Scene& scene, const ViewFactorOptions& options,
                                const std::function<void(ViewFactors)>& take);

/// Shoots some faces' rays of a round, for ViewFactorOptions::workers. The mesh and the options
/// must be those of the matrix.
[[nodiscard]] FactorPart view_factor_part(const Scene& scene, const ViewFactorOptions& options,
                                          const FaceRange& faces, const FactorRound& round = {});

/// Reads a matrix that `write_npz` wrote, without its `report`. Throws InputError, naming the file,
/// if it is of another kind or damaged.
[[nodiscard]] ViewFactors read_view_factors(const std::filesystem::path& path);

}  // namespace rayface
