#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rayface::read {

class Source;

/// A CSV file as spreadsheets and people save it: the one reader of conditions, rays and sun
/// directions. Every failure is an InputError of the form `file:line: cause`.
///
/// A column's name is given in lower case, with any other spellings after bars, as in
/// `altitude|elevation`.
class CsvTable {
 public:
  /// The names of the columns that a header must have.
  using Header = std::vector<std::string_view>;
  /// The units that a heading may give, in lower case. If empty, any will do.
  using Units = std::vector<std::string_view>;

  struct Column {
    std::size_t index = 0;
    /// The first spelling of its name.
    std::string name;
    /// The unit in its heading, in lower case: "k" for `Temperature (K)`. Often "".
    std::string unit;
  };

  class Row;

  /// Opens a file, or standard input for `-`, and finds the first row that is one of `headers`.
  CsvTable(const std::filesystem::path& path, const std::vector<Header>& headers);
  /// Reads bytes that outlive the table. `name` is what messages call them.
  CsvTable(std::string name, std::string_view bytes, const std::vector<Header>& headers);
  ~CsvTable();

  [[nodiscard]] const std::string& name() const;
  /// The index of the first of `headers` that the file has.
  [[nodiscard]] std::size_t header() const;
  /// A column that the file may lack. Throws if it stands twice or has another unit.
  [[nodiscard]] std::optional<Column> find(std::string_view name, const Units& units = {}) const;
  /// As `find`, for a column whose absence means a default. Throws if the file lacks it, but has a
  /// heading with its name among other words.
  [[nodiscard]] std::optional<Column> find_beyond_doubt(std::string_view name,
                                                        const Units& units = {}) const;
  /// The columns of three coordinates. Throws if one is absent, or if their units differ.
  [[nodiscard]] std::array<Column, 3> vector(const std::array<std::string_view, 3>& names) const;
  /// As `find`, but throws if the file lacks it.
  [[nodiscard]] Column column(std::string_view name, const Units& units = {}) const;

  /// Calls `visit` with each row below the header, past empty rows and comments. Throws if there is
  /// none.
  void for_each_row(const std::function<void(const Row&)>& visit) const;
  /// The numbers in `columns`, row after row, read on at most `threads` threads or all for 0.
  /// Messages give a faulty row's index too, as that of an `item`: "(ray 7)".
  [[nodiscard]] std::vector<double> numbers(const std::vector<Column>& columns, unsigned threads,
                                            std::string_view item) const;

 private:
  struct State;
  std::unique_ptr<Source> source_;
  std::unique_ptr<State> state_;
};

/// Valid only during the call that it is handed to.
class CsvTable::Row {
 public:
  [[nodiscard]] bool is_empty(const Column& column) const { return cell(column).empty(); }
  /// In UTF-8, without blanks around it or the apostrophe that keeps a name from being a formula.
  [[nodiscard]] std::string text(const Column& column) const;
  /// Throws unless the cell is a finite number that can be read in only one way.
  [[nodiscard]] double number(const Column& column) const;
  /// Ends the reading with an InputError that gives the row's file and line.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  friend State;
  Row(const State& table, const char* position, std::span<const std::string_view> cells)
      : table_(table), position_(position), cells_(cells) {}

  [[nodiscard]] std::string_view cell(const Column& column) const {
    return column.index < cells_.size() ? cells_[column.index] : std::string_view();
  }

  const State& table_;
  const char* position_;
  std::span<const std::string_view> cells_;
};

}  // namespace rayface::read
