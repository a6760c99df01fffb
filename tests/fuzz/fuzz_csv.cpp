// Any bytes, taken for CSV, give finite numbers or a one-line InputError. Taken for a name, they
// come back from the CSV that we write.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/attempt.hpp"
#include "io/read/csv_table.hpp"
#include "io/read/text.hpp"
#include "io/write/text.hpp"

namespace rayface::test {
namespace {

using read::CsvTable;

void fuzz_numbers(std::string_view bytes) {
  const auto read_with = [&](const auto& read_columns) {
    return attempt([&] {
      const CsvTable table("input", bytes, {{"x", "y|height"}, {"name"}});
      return read_columns(table, std::vector{table.column("x", {"m"}), table.column("y|height")});
    });
  };
  const auto at_once = read_with(
      [](const CsvTable& table, const auto& columns) { return table.numbers(columns, 1, "row"); });
  const auto by_row = read_with([](const CsvTable& table, const auto& columns) {
    std::vector<double> values;
    table.for_each_row([&](const CsvTable::Row& row) {
      for (const CsvTable::Column& column : columns) values.push_back(row.number(column));
    });
    return values;
  });
  require(at_once == by_row);
  require(!at_once || std::ranges::all_of(*at_once, [](double x) { return std::isfinite(x); }));
}

/// Blanks around a name and line ends within it are not kept, nor is one that starts a comment.
void fuzz_name(std::string_view bytes) {
  const std::string name = read::valid_utf8(bytes) + 'z';
  const bool starts_blank = name.find_first_not_of(" \t\u00A0") > 0;
  const bool is_cut = name.find_first_of("\r\0", 0, 2) != std::string::npos;
  if (starts_blank || is_cut || name.starts_with("# ")) return;
  const std::string csv = "name,x\n" + as_csv_field(name) + ",1\n";
  const CsvTable table("input", csv, {{"name", "x"}});
  table.for_each_row(
      [&](const CsvTable::Row& row) { require(row.text(table.column("name")) == name); });
}

}  // namespace
}  // namespace rayface::test

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  rayface::test::fuzz_numbers(bytes);
  rayface::test::fuzz_name(bytes);
  return 0;
}
