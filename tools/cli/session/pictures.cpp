#include "session/pictures.hpp"

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace rayface::cli {
namespace {

constexpr std::array<std::string_view, 3> kFormats{".png", ".vtu", ".ply"};

Camera parse_camera(const std::string& text) {
  const std::vector<double> numbers = parse_reals("--camera", text);
  if (numbers.size() != 3 && numbers.size() != 6 && numbers.size() != 7) {
    throw InputError(
        fmt::format("--camera: '{}' is not a position X,Y,Z, which a point to look at and then a "
                    "field of view may follow",
                    text));
  }
  Camera camera{{numbers[0], numbers[1], numbers[2]}};
  if (numbers.size() > 3) camera.target = {numbers[3], numbers[4], numbers[5]};
  if (numbers.size() > 6) camera.field_of_view = numbers[6];
  return camera;
}

void parse_size(const std::string& text, PictureOptions& options) {
  const std::vector<double> sides = parse_reals("--size", text, "xX,");
  const auto is_valid = [](double side) {
    return side >= kMinPictureSize && side <= kMaxPictureSize && side == std::floor(side);
  };
  if (sides.size() > 2 || !std::ranges::all_of(sides, is_valid)) {
    throw InputError(fmt::format("--size: '{}' is not N or WIDTHxHEIGHT, from {} to {} pixels",
                                 text, kMinPictureSize, kMaxPictureSize));
  }
  options.width = static_cast<int>(sides.front());
  options.height = static_cast<int>(sides.back());
}

std::array<double, 2> parse_range(const std::string& text) {
  const std::vector<double> ends = parse_reals("--range", text);
  if (ends.size() != 2) throw InputError(fmt::format("--range: '{}' is not LOW,HIGH", text));
  return {ends[0], ends[1]};
}

/// The options that give this view again.
std::string as_options(const View& view) {
  const Camera& camera = *view.camera;
  return fmt::format("--camera {},{},{} --up {}{}", fmt::join(camera.position, ","),
                     fmt::join(*camera.target, ","), camera.field_of_view,
                     view.up == Up::y ? 'y' : 'z', view.cutaway ? " --cutaway" : "");
}

/// A ground or a wall of one face shows no shadow, which looks like a fault.
void suggest_patches(std::span<const double> areas) {
  constexpr double kLargeShare = 0.02;
  constexpr double kPatches = 1e4;
  const double whole = std::reduce(areas.begin(), areas.end());
  if (std::ranges::max(areas) <= kLargeShare * whole) return;
  const double edge = std::sqrt(whole / kPatches);
  const double decade = std::pow(10, std::floor(std::log10(edge)));
  spdlog::info("Each face has one value; to see it vary across large ones, add --max-edge {:g}",
               std::round(edge / decade) * decade);
}

}  // namespace

std::vector<std::string_view> Pictures::formats(std::initializer_list<std::string_view> others) {
  std::vector<std::string_view> all = Offer{}.formats;
  all.insert(all.end(), kFormats.begin(), kFormats.end());
  all.insert(all.end(), others);
  return all;
}

Pictures::Pictures(const CommonOptions& common, std::vector<Field> fields)
    : common_(&common), fields_(std::move(fields)) {
  fields_.insert(fields_.end(), {{"area"}, {"object"}, {"group"}, {"material"}});
}

void Pictures::add_options(Parser& parser) {
  parser.section("Picture");
  std::vector<std::pair<std::string, std::optional<std::size_t>>> choices;
  choices.reserve(fields_.size());
  for (const Field& field : fields_) choices.emplace_back(field.name, choices.size());
  parser.choice("--field", asked_for_, choices,
                fmt::format("What a PNG or PLY is coloured by [{}]", field()));

  // Each value is checked as it comes, so that a slip does not cost the whole run.
  const auto add = [&](const char* name, const char* shape, const char* help, auto store) {
    parser.text(name, shape, help, [this, store](const std::string& text) {
      store(text);
      validate(options);
    });
  };
  add("--range", "LOW,HIGH", "The ends of the colour bar [the values in view]",
      [this](const std::string& text) { options.range = parse_range(text); });
  add("--size", "N|WxH", "The size of a PNG in pixels [1024]",
      [this](const std::string& text) { parse_size(text, options); });
  add("--camera", "X,Y,Z[,X,Y,Z[,DEGREES]]",
      "The camera's position, the point it looks at, and its field of view [chosen]",
      [this](const std::string& text) { options.view.camera = parse_camera(text); });
  parser.flag("--cutaway", options.view.cutaway, "Look through the backs of faces, into a room");
  parser.choice("--up", options.view.up, {{"y", Up::y}, {"z", Up::z}},
                "The axis that points up [guessed]");
}

void Pictures::default_to(std::string_view field) {
  usual_ = std::ranges::find(fields_, field, &Field::name) - fields_.begin();
}

bool Pictures::wanted() const {
  return std::ranges::any_of(common_->output_files, [](const std::filesystem::path& path) {
    return std::ranges::count(kFormats, extension_of(path)) > 0;
  });
}

Result Pictures::result(const Scene& scene, const std::function<Table(GroupBy)>& table) const {
  const GroupBy shown = common_->max_edge > 0 ? GroupBy::patch : GroupBy::face;
  const bool is_apart = wanted() && shown != common_->by_or_face();
  Table faces = is_apart ? table(shown) : Table();
  Table rows = table(common_->by_or_face());
  if (!is_apart) faces = rows;

  PictureOptions filled = options;
  filled.field = chosen().name;
  filled.unit = chosen().unit;

  Result result = as_result(std::move(rows));
  result.write = [&scene, filled, may_cut = common_->offer.patches && shown == GroupBy::face,
                  faces = std::move(faces), write_rows = std::move(result.write)](
                     std::string_view format, OutputFile& file, const CsvOptions& csv) {
    if (format == ".vtu") return write_vtu(scene, faces, file);
    if (format == ".ply") return write_ply(scene, faces, file, filled);
    if (format != ".png") return write_rows(format, file, csv);
    const Picture picture = render(scene, faces, filled);
    write_png(picture, file);
    spdlog::info("Picture taken with {}", as_options(picture.view));
    if (may_cut) suggest_patches(scene.areas());
  };
  return result;
}

}  // namespace rayface::cli
