#pragma once

#include <string_view>

namespace rayface::read {

/// Reads numbers as spreadsheets show them: `1234.5`, `1234,5`, `1.234,5`, `1 234,5`, `1E-3`,
/// `80%`. Only `1.234` and `1,234` can be read in two ways. The file's other numbers decide those.
class NumberStyle {
 public:
  /// Takes the separator of the file's cells, which hints at its decimal mark.
  explicit NumberStyle(char separator);

  /// Notes the decimal mark of any cell that shows one beyond doubt.
  void learn_from(std::string_view cell);

  struct Reading {
    double value = 0;
    /// Why there is no value, to follow the cell in a message.
    const char* fault = nullptr;
  };
  [[nodiscard]] Reading read(std::string_view cell) const;

 private:
  char usual_mark_ = '\0';
  bool has_points_ = false;
  bool has_commas_ = false;
};

}  // namespace rayface::read
