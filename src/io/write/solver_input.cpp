// View factors as the input of other solvers: EnergyPlus and Elmer.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "backend/logger.hpp"
#include "io/read/text.hpp"
#include "io/write/text.hpp"
#include "rayface/write_matrix.hpp"

namespace rayface {
namespace {

/// The surfaces of a matrix but those that ViewFactorOptions::from left out. Both solvers want a
/// square matrix of one enclosure, which may be a part of the scene.
struct Enclosure {
  Enclosure(const ViewFactors& matrix, const char* solver) : numbers(matrix.size()) {
    if (matrix.two_sided) {
      throw InputError(
          fmt::format("{} knows only the front of a surface: drop --two-sided", solver));
    }
    for (std::size_t row = 0; row < matrix.size(); ++row) {
      const bool is_empty = matrix.row_starts[row] == matrix.row_starts[row + 1] &&
                            matrix.rays[row] == 0 &&
                            matrix.escaped.factors[row] + matrix.back.factors[row] == 0;
      if (is_empty && matrix.areas[row] > 0) continue;
      surfaces.push_back(row);
      numbers[row] = surfaces.size();
    }
    const auto columns = matrix.columns.view();
    const auto outside =
        std::ranges::find_if(columns, [&](std::uint32_t it) { return numbers[it] == 0; });
    if (outside == columns.end()) return;
    logger()->warn(
        "the file for {} lacks the view factors to surfaces that have no row, such as '{}'", solver,
        matrix.name(*outside));
  }

  std::vector<std::size_t> surfaces;
  /// Each surface's number in the enclosure, from 1, or 0 if it is outside.
  std::vector<std::size_t> numbers;
};

/// IDF has no quotes or escapes, so a name that would end its field cannot be written.
void require_idf_name(const std::string& name, const char* kind) {
  constexpr std::size_t kMaxLength = 100;
  const auto is_syntax = [](unsigned char c) {
    return c < ' ' || c == ',' || c == ';' || c == '!';
  };
  const char* fault = nullptr;
  if (name.empty()) throw InputError(fmt::format("EnergyPlus needs a name for each {}", kind));
  if (std::ranges::any_of(name, is_syntax))
    fault = "holds a comma, ';', '!' or a control character";
  if (name.starts_with(' ') || name.ends_with(' ')) fault = "starts or ends with a space";
  if (name.size() > kMaxLength) fault = "is longer than 100 bytes";
  if (fault == nullptr) return;
  throw InputError(fmt::format("EnergyPlus cannot read the name of the {} {}, which {}; rename it",
                               kind, read::quote(name), fault));
}

}  // namespace

void write_energyplus(const ViewFactors& matrix, const std::string& zone, OutputFile& file) {
  if (matrix.names.empty()) {
    throw InputError("EnergyPlus needs named surfaces: use --by object, group or material");
  }
  const std::vector<std::size_t> surfaces = Enclosure(matrix, "EnergyPlus").surfaces;
  require_idf_name(zone, "zone");
  std::map<std::string, std::string> spellings;
  for (const std::size_t surface : surfaces) {
    const std::string& name = matrix.names[surface];
    require_idf_name(name, "surface");
    if (const auto [other, is_new] = spellings.try_emplace(read::lower_case(name), name); !is_new) {
      throw InputError(
          fmt::format("EnergyPlus ignores letter case, so it would take '{}' for '{}'; rename one",
                      name, other->second));
    }
  }

  // It asks for every pair, and refuses a factor that rounding has put above 1.
  const std::size_t count = surfaces.size();
  file.require_room(count * count * 10);
  file.write("ZoneProperty:UserViewFactors:BySurfaceName,\n  " + zone);
  write_lines(file, count * count, 0, [&](std::size_t begin, std::size_t end, std::string& text) {
    for (std::size_t pair = begin; pair < end; ++pair) {
      const std::size_t from = surfaces[pair / count];
      const std::size_t to = surfaces[pair % count];
      append_all(text, ",\n  ", matrix.names[from], ", ", matrix.names[to], ", ",
                 std::min(matrix.factor(from, to), 1.0));
    }
  });
  file.write(";\n");
}

void write_elmer(const ViewFactors& matrix, OutputFile& file) {
  if (!matrix.names.empty()) throw InputError("Elmer needs a row for each element: use --by face");
  const Enclosure enclosure(matrix, "Elmer");
  const auto format = [&](std::size_t begin, std::size_t end, std::string& text) {
    for (const std::size_t row : std::span(enclosure.surfaces).subspan(begin, end - begin)) {
      std::string entries;
      std::size_t count = 0;
      for (std::size_t i = matrix.row_starts[row]; i < matrix.row_starts[row + 1]; ++i) {
        const std::size_t column = enclosure.numbers[matrix.columns[i]];
        if (column == 0) continue;
        append_all(entries, enclosure.numbers[row], ' ', column, ' ', matrix.factors[i], '\n');
        ++count;
      }
      append_all(text, count, '\n', entries);
    }
  };
  const std::size_t rows_per_piece =
      1 + kLinesPerPiece * enclosure.surfaces.size() / (matrix.factors.size() + matrix.size() + 1);
  write_lines(file, enclosure.surfaces.size(), 0, format, rows_per_piece);
}

}  // namespace rayface
