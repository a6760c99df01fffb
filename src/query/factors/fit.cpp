#include "query/factors/fit.hpp"

#include <fmt/core.h>
#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "backend/logger.hpp"
#include "kernels/math/hash.hpp"
#include "kernels/math/vec3.hpp"
#include "rayface/error.hpp"

namespace rayface::factors {
namespace {

/// What a sum or a product of factors may be off by.
constexpr double kSlack = 1e-7;

template <class Term>
std::uint64_t parallel_sum(std::size_t count, Term term) {
  const auto add = [&](const tbb::blocked_range<std::size_t>& range, std::uint64_t sum) {
    for (std::size_t i = range.begin(); i < range.end(); ++i) sum += term(i);
    return sum;
  };
  constexpr std::size_t kGrain = 1024;
  return tbb::parallel_reduce(tbb::blocked_range<std::size_t>(0, count, kGrain), std::uint64_t{0},
                              add, std::plus());
}

template <class Test>
bool all_rows(const ViewFactors& matrix, Test test) {
  return parallel_sum(matrix.size(), test) == matrix.size();
}

template <class T>
std::span<const T> row_of(const Values<T>& entries, const ViewFactors& matrix, std::size_t row) {
  return entries.view().subspan(matrix.row_starts[row],
                                matrix.row_starts[row + 1] - matrix.row_starts[row]);
}

bool is_share(double value) { return value >= 0 && value <= 1; }

bool is_near(double a, double b) { return std::abs(a - b) <= kSlack * std::max(a, b); }

/// How far a face's area may move when its corners are rounded to float. Matrices without a
/// fingerprint were made from STL and PLY files that had been.
double rounding_of_area(const Mesh& mesh, std::size_t face) {
  const auto corner = [&](std::size_t i) {
    return bit_cast<Vec3d>(mesh.vertices[mesh.face(face)[i % mesh.face(face).size()]]);
  };
  double perimeter = 0;
  double reach = 0;
  for (std::size_t i = 0; i < mesh.face(face).size(); ++i) {
    perimeter += length(corner(i + 1) - corner(i));
    reach = std::max(reach, largest(abs(corner(i))));
  }
  return 2 * perimeter * reach * std::numeric_limits<float>::epsilon();
}

[[noreturn]] void refuse(std::string_view reason) {
  throw InputError(fmt::format("the matrix does not fit the scene: {}", reason));
}

void require_same_geometry(const ViewFactors& matrix, const Scene& scene) {
  const std::size_t sides = matrix.two_sided ? 2 : 1;
  const std::size_t faces = scene.mesh().face_count() - scene.mesh().blocker_count;
  if (matrix.size() != faces * sides) {
    refuse(fmt::format("it has {} faces or patches, and the scene has {}; is --max-edge the same?",
                       matrix.size() / sides, faces));
  }
  const std::span<const double> open_areas = scene.open_areas(matrix.two_sided);
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    const std::size_t face = row / sides;
    const double area = matrix.areas[row];
    if (is_near(area, scene.areas()[face]) || is_near(area, open_areas[row])) continue;
    const double change = std::abs(area - scene.areas()[face]);
    if (!matrix.geometry && change <= rounding_of_area(scene.mesh(), face)) continue;
    refuse(fmt::format("the geometry differs, and the area of face {} was {:g} and is {:g}", face,
                       area, scene.areas()[face]));
  }
  if (!matrix.geometry) {
    logger()->warn("the matrix has no fingerprint, so only its faces' areas were checked");
  } else if (*matrix.geometry != fingerprint(scene)) {
    refuse("the geometry differs: a face has moved or turned, or --flip is not the same");
  }
}

bool is_closed(const ViewFactors& matrix, std::size_t row) {
  const auto factors = row_of(matrix.factors, matrix, row);
  const double sinks = matrix.escaped.factors[row] + matrix.back.factors[row];
  return matrix.areas[row] == 0 || is_near(std::reduce(factors.begin(), factors.end(), sinks), 1);
}

/// One entry of each row is enough to tell plain shares of rays from pooled ones.
bool is_reciprocal(const ViewFactors& matrix, std::size_t row) {
  const auto columns = row_of(matrix.columns, matrix, row);
  if (columns.empty()) return true;
  const std::uint32_t column = columns[row % columns.size()];
  return is_near(matrix.areas[row] * matrix.factor(row, column),
                 matrix.areas[column] * matrix.factor(column, row));
}

/// A stored matrix may have found the buried share with rays, and so only to within their noise.
/// Those of them that passed through a floor are in `escaped`.
void remove_buried_share(ViewFactors& matrix, std::size_t row, double open_share) {
  double& back = matrix.back.factors[row];
  double& escaped = matrix.escaped.factors[row];
  const double buried = 1 - open_share;
  const auto rays = static_cast<double>(matrix.rays[row]);
  // Four standard errors of any share.
  const double noise = rays > 0 ? 2 / std::sqrt(rays) : 0;
  if (rays > 0 ? back + escaped < buried - noise : open_share > 0) {
    refuse(
        fmt::format("another part of face {} was buried when it was made; run 'viewfactors' again",
                    row / (matrix.two_sided ? 2 : 1)));
  }
  escaped = open_share > 0 ? std::max(escaped - std::max(buried - back, 0.0), 0.0) : 0;
  back = std::max(back - buried, 0.0);
}

}  // namespace

std::uint64_t fingerprint(const Scene& scene) {
  const Mesh& mesh = scene.mesh();
  const std::uint64_t faces = parallel_sum(mesh.face_count(), [&](std::size_t face) {
    std::uint64_t state = hash(hash(0, face), mesh.parents.empty() ? face : mesh.parents[face]);
    for (const std::uint32_t corner : mesh.face(face)) {
      for (const double x : mesh.vertices[corner]) {
        state = hash(state, bit_cast<std::uint64_t>(x + 0.0));  // -0 is 0.
      }
    }
    return state;
  });
  return hash(hash(faces, mesh.blocker_count), scene.options().flip ? 1 : 0);
}

bool is_well_formed(const ViewFactors& matrix) {
  const std::size_t size = matrix.size();
  const std::vector<std::uint64_t>& starts = matrix.row_starts;
  const auto all_are = [](std::size_t wanted, auto... sizes) { return ((sizes == wanted) && ...); };
  const bool sizes_agree =
      all_are(size, starts.size() - 1, matrix.rays.size(), matrix.escaped.factors.size(),
              matrix.escaped.errors.size(), matrix.back.factors.size(),
              matrix.back.errors.size()) &&
      all_are(starts.back(), matrix.columns.size(), matrix.factors.size(), matrix.errors.size()) &&
      (matrix.names.empty() || size == matrix.names.size() * (matrix.two_sided ? 2 : 1));
  if (!sizes_agree || starts.front() != 0 || !std::ranges::is_sorted(starts)) return false;
  return all_rows(matrix, [&](std::size_t row) {
    const auto columns = row_of(matrix.columns, matrix, row);
    return std::ranges::adjacent_find(columns, std::greater_equal()) == columns.end() &&
           (columns.empty() || columns.back() < size) &&
           std::ranges::all_of(row_of(matrix.factors, matrix, row), is_share) &&
           is_share(matrix.escaped.factors[row]) && is_share(matrix.back.factors[row]);
  });
}

ViewFactors fit_to_open_parts(const ViewFactors& matrix, const Scene& scene, bool two_sided) {
  if (!is_well_formed(matrix)) refuse("its arrays are inconsistent");
  if (!matrix.names.empty()) {
    refuse("its surfaces are groups of faces; save it without --by, as the solver works by face");
  }
  if (matrix.two_sided != two_sided) {
    refuse(two_sided ? "it was made without --two-sided" : "it was made with --two-sided");
  }
  require_same_geometry(matrix, scene);
  if (!all_rows(matrix, [&](std::size_t row) { return is_closed(matrix, row); })) {
    refuse("its rows do not add up to 1; save it without --from and --to");
  }
  if (!all_rows(matrix, [&](std::size_t row) { return is_reciprocal(matrix, row); })) {
    refuse("it breaks reciprocity; save it without --raw");
  }

  ViewFactors fitted = matrix;
  const std::span<const double> open_areas = scene.open_areas(two_sided);
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    const double whole = scene.areas()[two_sided ? row / 2 : row];
    if (whole == 0 || matrix.areas[row] == 0) continue;
    const bool is_per_open_area = is_near(matrix.areas[row], open_areas[row]);
    remove_buried_share(fitted, row, is_per_open_area ? 1 : open_areas[row] / whole);
  }
  return fitted;
}

}  // namespace rayface::factors
