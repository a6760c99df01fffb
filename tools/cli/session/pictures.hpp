#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rayface/picture.hpp"
#include "session/common_options.hpp"
#include "session/outputs.hpp"

namespace rayface::cli {

/// Gives a command the formats that show its result on the mesh: PNG, VTU and PLY.
class Pictures {
 public:
  /// A column that `--field` may name.
  struct Field {
    std::string name;
    std::string unit{};
  };

  /// Those of a table, those of a picture, and any others: for an Offer.
  [[nodiscard]] static std::vector<std::string_view> formats(
      std::initializer_list<std::string_view> others = {});

  /// `common` must outlive this. The first field is the default, and `area`, `object`, `group` and
  /// `material` follow the last.
  Pictures(const CommonOptions& common, std::vector<Field> fields);

  void add_options(Parser& parser);

  /// Makes another of the fields the default.
  void default_to(std::string_view field);
  /// The name of the field that is painted.
  [[nodiscard]] const std::string& field() const { return chosen().name; }

  /// Whether any output has one of the formats.
  [[nodiscard]] bool wanted() const;

  /// Calls `table` for what the pictures show, if that is needed and differs from the rows of
  /// `--by`, and last for those. The scene must outlive the result.
  [[nodiscard]] Result result(const Scene& scene, const std::function<Table(GroupBy)>& table) const;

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
