#include "rayface/table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "rayface/error.hpp"

namespace rayface {

void Table::add(std::string name, Cells cells) {
  if (std::ranges::find(columns_, name, &Column::name) != columns_.end()) {
    throw InputError(fmt::format("the table already has a column '{}'", name));
  }
  const std::size_t rows = std::visit([](const auto& values) { return values.size(); }, cells);
  if (!columns_.empty() && rows != row_count_) {
    throw InputError(
        fmt::format("column '{}' has {} rows, but the table has {}", name, rows, row_count_));
  }
  row_count_ = rows;
  columns_.push_back({std::move(name), std::move(cells)});
}

const Cells& Table::operator[](std::string_view name) const {
  const auto column = std::ranges::find(columns_, name, &Column::name);
  if (column == columns_.end()) throw InputError(fmt::format("the table has no column '{}'", name));
  return column->cells;
}

}  // namespace rayface
