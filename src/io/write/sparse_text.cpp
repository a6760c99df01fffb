// The text formats with a line for each entry: CSV and Matrix Market.
#include <fmt/core.h>

#include <algorithm>

#include "io/write/text.hpp"
#include "rayface/write_matrix.hpp"

namespace rayface {
namespace {

constexpr std::string_view kEscapedName = "<escaped>";
constexpr std::string_view kBackName = "<back>";

/// Calls `visit(row, place in the row)` for some items of rows that begin at `starts`.
template <class Visit>
void for_each_item(std::span<const std::uint64_t> starts, std::size_t begin, std::size_t end,
                   Visit visit) {
  std::size_t row = std::ranges::upper_bound(starts, begin) - starts.begin() - 1;
  for (std::size_t item = begin; item < end; ++item) {
    while (item >= starts[row + 1]) ++row;
    visit(row, item - starts[row]);
  }
}

/// Where each row's lines start in the CSV, followed by their number.
std::vector<std::uint64_t> line_starts(const ViewFactors& matrix) {
  std::vector<std::uint64_t> starts = matrix.row_starts;
  std::uint64_t extra = 0;
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    extra += (matrix.escaped.factors[row] > 0 ? 1 : 0) + (matrix.back.factors[row] > 0 ? 1 : 0);
    starts[row + 1] += extra;
  }
  return starts;
}

/// A surface that bears the name of a sink gets an apostrophe, so that the two stay apart.
std::string surface_field(const std::string& name) {
  const std::string_view bare =
      std::string_view(name).substr(std::min(name.find_first_not_of('\''), name.size()));
  return as_csv_field(bare == kEscapedName || bare == kBackName ? "'" + name : name);
}

class CsvLines {
 public:
  explicit CsvLines(const ViewFactors& matrix) : matrix_(matrix), fields_(matrix.names.size()) {
    std::ranges::transform(matrix.names, fields_.begin(), surface_field);
  }

  /// A row's entries come first, then what escaped, then what met a back.
  void append_line(std::string& csv, std::size_t row, std::size_t place) const {
    const std::size_t entry = matrix_.row_starts[row] + place;
    const std::size_t end = matrix_.row_starts[row + 1];
    append_surface(csv, row);
    if (entry < end) {
      append_surface(csv, matrix_.columns[entry]);
      append_all(csv, matrix_.factors[entry], ',', matrix_.errors[entry]);
    } else {
      const bool escaped = entry == end && matrix_.escaped.factors[row] > 0;
      const FactorColumn& sink = escaped ? matrix_.escaped : matrix_.back;
      append_all(csv, escaped ? kEscapedName : kBackName, ',', sink.factors[row], ',',
                 sink.errors[row]);
    }
    if (matrix_.two_sided) {
      append_all(csv, ',', side(row), ',', entry < end ? side(matrix_.columns[entry]) : "");
    }
    csv += '\n';
  }

 private:
  static std::string_view side(std::size_t surface) { return surface % 2 == 0 ? "front" : "back"; }

  void append_surface(std::string& csv, std::size_t surface) const {
    const std::size_t number = matrix_.two_sided ? surface / 2 : surface;
    fields_.empty() ? append_all(csv, number, ',') : append_all(csv, fields_[number], ',');
  }

  const ViewFactors& matrix_;
  std::vector<std::string> fields_;
};

}  // namespace

std::uint64_t csv_row_count(const ViewFactors& matrix) { return line_starts(matrix).back(); }

void write_csv(const ViewFactors& matrix, OutputFile& file, const CsvOptions& options) {
  file.write(matrix.two_sided ? "from,to,factor,stderr,from_side,to_side\n"
                              : "from,to,factor,stderr\n");
  append_csv(matrix, file, options);
}

void append_csv(const ViewFactors& matrix, OutputFile& file, const CsvOptions& options) {
  const std::vector<std::uint64_t> starts = line_starts(matrix);
  const CsvLines lines(matrix);
  const auto format = [&](std::size_t begin, std::size_t end, std::string& csv) {
    for_each_item(starts, begin, end,
                  [&](std::size_t row, std::size_t place) { lines.append_line(csv, row, place); });
  };
  write_lines(file, std::min<std::size_t>(starts.back(), options.max_rows), options.threads,
              format);
}

void write_matrix_market(const ViewFactors& matrix, OutputFile& file, unsigned threads) {
  file.write(fmt::format("%%MatrixMarket matrix coordinate real general\n{0} {0} {1}\n",
                         matrix.size(), matrix.factors.size()));
  const auto format = [&](std::size_t begin, std::size_t end, std::string& text) {
    for_each_item(matrix.row_starts, begin, end, [&](std::size_t row, std::size_t place) {
      const std::size_t entry = matrix.row_starts[row] + place;
      append_all(text, row + 1, ' ', matrix.columns[entry] + 1, ' ', matrix.factors[entry], '\n');
    });
  };
  write_lines(file, matrix.factors.size(), threads, format);
}

}  // namespace rayface
