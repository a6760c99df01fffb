#include "picture/paint.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backend/tabulate.hpp"
#include "rayface/error.hpp"

namespace rayface::picture {
namespace {

Values<double> as_reals(const Values<double>& values) { return values; }

template <typename Number>
Values<double> as_reals(const Values<Number>& values) {
  return converted<double>(values);
}

Values<double> as_reals(const Text& /*names*/) {
  throw InputError("light needs numbers, but one of its columns holds text");
}

Values<double> numbers_in(const Cells& cells) {
  return std::visit([](const auto& values) { return as_reals(values); }, cells);
}

bool has_column(const Table& table, const std::string& name) {
  return std::ranges::count(table.columns(), name, &Column::name) > 0;
}

}  // namespace

std::unique_ptr<Paint> make_paint(const Table& fields, const PictureOptions& options) {
  validate(options);
  const std::string& name = options.field;
  if (has_column(fields, name) || !has_column(fields, name + "_r")) {
    const Cells& cells = fields[name];
    const auto* names = std::get_if<Text>(&cells);
    return names ? paint_names(*names, options) : paint_numbers(numbers_in(cells), options);
  }
  if (options.covered.size() != 0 && options.covered.size() != fields.row_count()) {
    throw InputError(fmt::format("'covered' has {} values, but the fields have {} rows",
                                 options.covered.size(), fields.row_count()));
  }
  const auto channel = [&](const char* suffix) { return numbers_in(fields[name + suffix]); };
  return paint_light({channel("_r"), channel("_g"), channel("_b")}, options);
}

}  // namespace rayface::picture
