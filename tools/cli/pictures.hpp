#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common_options.hpp"
#include "outputs.hpp"
#include "rayface/picture.hpp"

namespace rayface::cli {

/// Gives a command the formats that show its result on the mesh: PNG, VTU and PLY.
class Pictures {
 public:
  /// A column that `--field` may name.
  struct Field {
    std::string name;
    std::string unit{};
  };

  /// Adds the formats to `common`, which must outlive this. The first field is the default, and
  /// `area`, `object`, `group` and `material` follow the last.
  Pictures(CommonOptions& common, std::vector<Field> fields);

  void add_options(Parser& parser);

  /// Makes another of the fields the default.
  void default_to(std::string_view field);
  /// The name of the field that is painted.
  [[nodiscard]] const std::string& field() const { return chosen().name; }

  /// Whether any output has one of the formats.
  [[nodiscard]] bool wanted() const;

  /// `rows` go to CSV and NPZ. `faces` has a row for each face or side of the scene, which must
  /// outlive the result. It may be empty unless `wanted()`.
  [[nodiscard]] Result result(const Scene& scene, Table rows, Table faces) const;

  /// A command may add what only it knows, such as the sky.
  PictureOptions options;

 private:
  [[nodiscard]] const Field& chosen() const { return fields_[asked_for_.value_or(usual_)]; }

  const CommonOptions* common_;
  std::vector<Field> fields_;
  std::optional<std::size_t> asked_for_;
  std::size_t usual_ = 0;
};

}  // namespace rayface::cli
