#include "tables.hpp"

#include <variant>

#include "files.hpp"
#include "inputs.hpp"
#include "rayface/write.hpp"

namespace rayface::python {
namespace {

template <class T>
nb::object to_array(const Values<T>& numbers) {
  return copy_to_array(numbers.view());
}

nb::object to_array(const Text& text) {
  const std::vector names(text.names.view().begin(), text.names.view().end());
  return array_helper("text")(names, text.of_row);
}

Cells to_cells(nb::handle column) {
  const nb::object array = array_helper("column")(column);
  const nb::object type = array.attr("dtype").attr("name");
  if (type.equal(nb::str("int64"))) return nb::cast<Values<std::int64_t>>(array);
  if (type.equal(nb::str("float32"))) return nb::cast<Values<float>>(array);
  if (type.equal(nb::str("float64"))) return nb::cast<Values<double>>(array);
  Labels labels = as_labels(array);
  return Text{Values(std::move(labels.names)), Values(std::move(labels.of_face))};
}

}  // namespace

Columns to_columns(const Table& table) {
  Columns columns;
  for (const auto& [name, cells] : table.columns()) {
    columns[name.c_str()] = std::visit([](const auto& typed) { return to_array(typed); }, cells);
  }
  return columns;
}

Table to_table(const ColumnsLike& columns) {
  Table table;
  for (const nb::handle item : columns.attr("items")()) {
    table.add(nb::str(nb::object(item[0])).c_str(), to_cells(item[1]));
  }
  return table;
}

void bind_tables(nb::module_& module) {
  def_table<Counts>(module, "count_table", count_table, "counts",
                    "The columns of `rayface count`.");

  def_with_options(
      module, "write_csv",
      +[](const CsvOptions& options, const ColumnsLike& columns, const Path& path) {
        const Table table = to_table(columns);
        write_file(path, [&](OutputFile& file) { write_csv(table, file, options); });
      },
      "Writes a table as CSV, in which text stays text for a spreadsheet.",
      std::tuple("table"_a, "path"_a), Member{"threads", &CsvOptions::threads});
  module.def(
      "write_npz",
      [](const ColumnsLike& columns, const Path& path) {
        const Table table = to_table(columns);
        write_file(path, [&](OutputFile& file) { write_npz(table, file); });
      },
      "table"_a, "path"_a, "Writes a table as a NumPy archive that needs no pickle.");
}

}  // namespace rayface::python
