#include "files.hpp"
#include "rayface/picture.hpp"
#include "tables.hpp"

namespace rayface::python {
namespace {

/// In Python the view's options stand beside the others.
struct PictureKeywords : PictureOptions, View {
  [[nodiscard]] PictureOptions options() const {
    PictureOptions whole = *this;
    whole.view = *this;
    return whole;
  }
};

/// Binds a function that paints a field, with the keywords that choose its colours.
template <class Call, class Names, class... Members>
void def_painter(nb::module_& module, const char* name, Call call, const char* doc, Names names,
                 Members... own) {
  using Options = PictureOptions;
  def_with_options(module, name, call, doc, names, Member{"field", &Options::field},
                   Member{"range", &Options::range}, Member{"exposure", &Options::exposure},
                   Member{"covered", &Options::covered}, own...);
}

Picture render_field(const PictureKeywords& given, const SharedScene& scene,
                     const ColumnsLike& fields) {
  const Table table = to_table(fields);
  return scene.query([&] { return render(scene, table, given.options()); });
}

void write_on_mesh(const SharedScene& scene, const ColumnsLike& fields, const Path& path,
                   const std::function<void(const Table&, OutputFile&)>& write) {
  const Table table = to_table(fields);
  write_file(path, [&](OutputFile& file) {
    const auto lock = scene.hold();
    write(table, file);
  });
}

void bind_records(nb::module_& module) {
  def_record<Camera>(
      module, "Camera", "In the mesh's own coordinates.", Member{"position", &Camera::position},
      Member{"target", &Camera::target, "If None, the middle of the scene."},
      Member{"field_of_view", &Camera::field_of_view, "Degrees, across the shorter side."})
      .def(nb::init<Point, std::optional<Point>, double>(), "position"_a, "target"_a = nb::none(),
           "field_of_view"_a = Camera{}.field_of_view);
  def_record<View>(module, "View", "How a picture was taken.", Member{"camera", &View::camera},
                   Member{"cutaway", &View::cutaway}, Member{"up", &View::up});

  const auto image = [](const Picture& picture) {
    const auto extent = [](int pixels) { return static_cast<std::size_t>(pixels); };
    return nb::ndarray<nb::numpy, const std::uint8_t>(
        picture.pixels.data(), {extent(picture.height), extent(picture.width), 3});
  };
  def_record<Picture>(module, "Picture", "A field painted on a scene.",
                      Member{"width", &Picture::width}, Member{"height", &Picture::height},
                      Member{"pixels", &Picture::pixels, "sRGB, row by row from the top left."},
                      Member{"view", &Picture::view})
      .def_prop_ro("image", image, "The pixels in shape (height, width, 3).");
}

}  // namespace

void bind_pictures(nb::module_& module) {
  bind_records(module);
  def_painter(module, "render", &render_field, R"(
Paints the column `field` of a table with a row for each face or side.

Numbers get a colour bar over `range`, labelled with `unit`, and text gets a legend. Three columns
`NAME_r`, `NAME_g` and `NAME_b` are painted as light by their `NAME`, with `exposure` in stops.
`cutaway` looks through the backs of faces. What is left as None is chosen to show the scene well.)",
              std::tuple("scene"_a, "fields"_a), Member{"unit", &PictureOptions::unit},
              Member{"sky", &PictureOptions::sky}, Member{"camera", &View::camera},
              Member{"cutaway", &View::cutaway}, Member{"up", &View::up},
              Member{"width", &PictureOptions::width}, Member{"height", &PictureOptions::height});
  module.def(
      "write_png",
      [](const Picture& picture, const Path& path) {
        write_file(path, [&](OutputFile& file) { write_png(picture, file); });
      },
      "picture"_a, "path"_a, "Writes a picture as PNG.");

  module.def(
      "write_vtu",
      [](const SharedScene& scene, const ColumnsLike& fields, const Path& path) {
        write_on_mesh(scene, fields, path,
                      [&](const Table& table, OutputFile& file) { write_vtu(scene, table, file); });
      },
      "scene"_a, "fields"_a, "path"_a, "Writes the mesh with every column, for ParaView.");
  def_painter(
      module, "write_ply",
      +[](const PictureOptions& options, const SharedScene& scene, const ColumnsLike& fields,
          const Path& path) {
        write_on_mesh(scene, fields, path, [&](const Table& table, OutputFile& file) {
          write_ply(scene, table, file, options);
        });
      },
      "Writes the mesh with every column, coloured by `field` as `render` would, for Blender.",
      std::tuple("scene"_a, "fields"_a, "path"_a));
}

}  // namespace rayface::python
