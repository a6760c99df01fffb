#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rayface/output_file.hpp"
#include "rayface/scene.hpp"
#include "rayface/table.hpp"
#include "rayface/up.hpp"

// Results on the mesh itself. `fields` is a table with a row for each face of the scene, or with
// two, front then back, as a result by face has. All throw InputError if it has not, or if an
// option is invalid. They use the scene's threads. The writers are on the terms of write.hpp.

namespace rayface {

inline constexpr int kMinPictureSize = 64;
inline constexpr int kMaxPictureSize = 8192;

/// In the mesh's own coordinates.
struct Camera {
  Point position{};
  /// If empty, the middle of the scene.
  std::optional<Point> target{};
  /// In degrees, across the picture's shorter side.
  double field_of_view = 40;
};

/// What is left empty is chosen to show the scene well.
struct View {
  std::optional<Camera> camera{};
  /// Looks through the backs of faces, and so into a room whose walls face inward.
  bool cutaway = false;
  std::optional<Up> up{};
};

struct PictureOptions {
  /// The column to paint. Numbers get a colour bar. Text gets a legend, and the empty name is grey.
  /// Three columns `NAME_r`, `NAME_g` and `NAME_b` are painted as light by their `NAME`.
  std::string field;

  // For numbers.
  std::string unit{};
  /// The ends of a linear colour bar. If empty, the bar spans the values in view, less outliers.
  std::optional<std::array<double, 2>> range{};

  // For light.
  /// Stops to add to the automatic exposure.
  double exposure = 0;
  /// The radiosity of the background.
  Rgb sky{};
  /// Empty, or for each row the share that lies under other faces and so is dark. The part that
  /// shows is painted with all the row's light.
  Values<double> covered{};

  View view{};
  /// In pixels, with the colour bar or legend.
  int width = 1024, height = 1024;
};

/// Throws for what is wrong with the options whatever the scene, so that it shows before the work.
void validate(const PictureOptions& options);

/// In sRGB.
using Colour = std::array<std::uint8_t, 3>;

struct Picture {
  int width = 0, height = 0;
  /// Row by row, from the top left.
  std::vector<Colour> pixels;
  /// The view that was taken, with nothing left empty. Given again, it makes the same picture.
  View view{};
};

/// Paints one field on the scene. The picture is the same on every back end.
[[nodiscard]] Picture render(const Scene& scene, const Table& fields,
                             const PictureOptions& options);

void write_png(const Picture& picture, OutputFile& file);

/// Writes VTK's unstructured grid, with a cell for each face and every field as cell data.
void write_vtu(const Scene& scene, const Table& fields, OutputFile& file);

/// Writes binary PLY as Blender takes it: each face has vertices of its own, which carry every
/// field and the colour of the one that `options` names.
void write_ply(const Scene& scene, const Table& fields, OutputFile& file,
               const PictureOptions& options);

}  // namespace rayface
