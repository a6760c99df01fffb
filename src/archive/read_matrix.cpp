#include <tbb/parallel_invoke.h>
#include <utf8.h>

#include "archive/npz_archive.hpp"
#include "factors/fit.hpp"

namespace rayface {
namespace {

/// One for both sides of each surface. By face there are none: the file has the faces' numbers.
std::vector<std::string> read_names(const NpzArchive& archive, std::size_t sides) {
  const std::vector<std::u32string> rows = archive.strings("names");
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

}  // namespace

ViewFactors read_view_factors(const std::filesystem::path& path) {
  const NpzArchive archive(path);
  ViewFactors matrix;
  matrix.row_starts = archive.numbers<std::uint64_t, std::int64_t>("indptr");
  matrix.two_sided = archive.has("side");
  matrix.names = read_names(archive, matrix.two_sided ? 2 : 1);
  matrix.areas = archive.numbers<double>("areas");
  matrix.rays = archive.numbers<std::uint64_t>("rays");
  matrix.escaped = {archive.numbers<double>("escaped"), archive.numbers<float>("escaped_stderr")};
  matrix.back = {archive.numbers<double>("back"), archive.numbers<float>("back_stderr")};
  if (archive.has("geometry")) {
    const auto geometry = archive.numbers<std::uint64_t>("geometry");
    if (geometry.size() != 1) archive.fail("its 'geometry' is not one number");
    matrix.geometry = geometry.front();
  }
  tbb::parallel_invoke(
      [&] { matrix.factors = Values(archive.numbers<double>("data")); },
      [&] { matrix.columns = Values(archive.numbers<std::uint32_t, std::int32_t>("indices")); },
      [&] { matrix.errors = Values(archive.numbers<float>("stderr")); });
  if (!factors::is_well_formed(matrix)) archive.fail("its arrays do not make a view-factor matrix");
  return matrix;
}

}  // namespace rayface
