#include <tbb/parallel_invoke.h>
#include <utf8.h>

#include "io/read/npz_archive.hpp"
#include "query/factors/fit.hpp"

namespace rayface {
namespace {

/// One for both sides of each surface. By face there are none: the file has the faces' numbers.
std::vector<std::string> read_names(const NpzArchive& archive, std::size_t sides) {
  const Values<std::u32string> rows = archive.strings("names");
  std::vector<std::string> names;
  bool are_numbers = true;
  for (std::size_t row = 0; row < rows.size(); row += sides) {
    try {
      names.push_back(utf8::utf32to8(rows[row]));
    } catch (const utf8::exception&) {
      archive.fail("its names are damaged");
    }
    are_numbers = are_numbers && names.back() == std::to_string(row / sides);
  }
  if (are_numbers) names.clear();
  return names;
}

template <class Number, class Stored = Number>
std::vector<Number> read_vector(const NpzArchive& archive, const std::string& array) {
  const Values<Number> values = archive.numbers<Number, Stored>(array);
  return {values.view().begin(), values.view().end()};
}

FactorColumn read_sink(const NpzArchive& archive, const std::string& name) {
  return {read_vector<double>(archive, name), read_vector<float>(archive, name + "_stderr")};
}

}  // namespace

ViewFactors read_view_factors(const std::filesystem::path& path) {
  const NpzArchive archive(path);
  ViewFactors matrix;
  matrix.row_starts = read_vector<std::uint64_t, std::int64_t>(archive, "indptr");
  matrix.two_sided = archive.has("side");
  matrix.areas = read_vector<double>(archive, "areas");
  matrix.rays = read_vector<std::uint64_t>(archive, "rays");
  matrix.escaped = read_sink(archive, "escaped");
  matrix.back = read_sink(archive, "back");
  if (archive.has("geometry")) {
    const auto geometry = archive.numbers<std::uint64_t>("geometry");
    if (geometry.size() != 1) archive.fail("its 'geometry' is not one number");
    matrix.geometry = geometry[0];
  }
  tbb::parallel_invoke(
      [&] { matrix.names = read_names(archive, matrix.two_sided ? 2 : 1); },
      [&] { matrix.factors = archive.numbers<double>("data"); },
      [&] { matrix.columns = archive.numbers<std::uint32_t, std::int32_t>("indices"); },
      [&] { matrix.errors = archive.numbers<float>("stderr"); });
  if (!factors::is_well_formed(matrix)) archive.fail("its arrays do not make a view-factor matrix");
  return matrix;
}

}  // namespace rayface
