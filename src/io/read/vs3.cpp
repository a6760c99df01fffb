#include "io/read/formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "io/read/mesh_builder.hpp"
#include "io/read/numbers.hpp"
#include "io/read/records.hpp"
#include "io/read/text.hpp"
#include "mesh/polygon/convex.hpp"

namespace rayface::read {
namespace {

struct Vs3Surface {
  /// Where its record starts in the text.
  const char* position = nullptr;
  polygon::Convex outline;
  /// The surface that it lies in, and the one that it is merged into: numbers from 1, or 0.
  std::size_t base = 0, merged_into = 0;
  double emissivity = 0;
  std::string name;
};

struct Vs3Scene {
  std::vector<Vs3Surface> surfaces;
  /// Their numbers follow those of the surfaces.
  std::vector<polygon::Convex> blockers;
};

/// The words of one line, up to its comment.
class Words {
 public:
  explicit Words(std::string_view line) : position_(line.data()), rest_(line) {}

  [[nodiscard]] const char* position() const { return position_; }
  [[noreturn]] void fail(const std::string& cause) const { throw ParseError(position_, cause); }

  /// Empty if none is left.
  std::string_view word() {
    const auto is_separator = [](char c) { return is_blank(c) || c == ','; };
    rest_ = {std::ranges::find_if_not(rest_, is_separator), rest_.end()};
    if (rest_.starts_with('!') || rest_.starts_with('/')) return {};
    const std::string_view found(rest_.begin(), std::ranges::find_if(rest_, is_separator));
    rest_.remove_prefix(found.size());
    return found;
  }

  [[nodiscard]] bool at_end() const { return Words(*this).word().empty(); }

  template <class Number>
  Number number(const char* meaning) {
    const std::string_view text = word();
    if (text.empty()) fail(fmt::format("the {} is missing", meaning));
    const std::optional<Number> value = parse_number<Number>(text);
    if (!value || !std::isfinite(*value)) {
      fail(fmt::format("{} is not a valid {}", quote(text), meaning));
    }
    return *value;
  }

  void expect_number(const char* meaning, std::size_t expected) {
    const auto found = number<std::size_t>(meaning);
    if (found != expected) fail(fmt::format("the {} is {}, not {}", meaning, found, expected));
  }

 private:
  const char* position_;
  std::string_view rest_;
};

/// The sine and the cosine of an angle in degrees. They are exact for right angles, so that the
/// walls of a room meet.
std::pair<double, double> sine_and_cosine(double degrees) {
  int quarters = 0;
  const double rest = std::remquo(degrees, 90.0, &quarters) * (std::numbers::pi / 180);
  const std::array values{std::sin(rest), std::cos(rest), -std::sin(rest), -std::cos(rest)};
  return {values[quarters & 3], values[(quarters + 1) & 3]};
}

class Vs3Parser {
 public:
  explicit Vs3Parser(std::string_view text) : unread_(text) {}

  Vs3Scene parse() && {
    while (!unread_.empty() && take(Words(cut_line(unread_)))) continue;
    return std::move(scene_);
  }

 private:
  /// Returns false at the end of the data. Like View3D, it goes by a record's first letter.
  bool take(Words words) {
    const std::string_view keyword = words.word();
    if (keyword.empty()) return true;
    switch (lower_case(keyword)[0]) {
      case 't':  // The title.
      case 'c':  // Settings for View3D's own integration.
        return true;
      case 'f':
        take_format(words);
        return true;
      case 'v':
        take_vertex(words);
        return true;
      case 's':
        take_surface(words);
        return true;
      case 'o':
        scene_.blockers.push_back(take_outline(words));
        return true;
      case 'e':
      case '*':
        return false;
      default:
        refuse(words, keyword);
    }
  }

  [[noreturn]] static void refuse(const Words& words, std::string_view keyword) {
    const char letter = lower_case(keyword)[0];
    if (letter == 'm') words.fail("masking surfaces ('M' records) are not supported");
    if (letter == 'n') words.fail("null surfaces ('N' records) are not supported");
    words.fail(fmt::format("{} records are not supported", quote(keyword)));
  }

  void take_format(Words& words) {
    const std::string format = lower_case(words.word());
    if (format != "3" && format != "3a") {
      words.fail(fmt::format("format {} is not supported, only 3 and 3a", quote(format)));
    }
    has_shapes_ = format == "3a";
  }

  void take_vertex(Words& words) {
    words.expect_number("vertex number", vertices_.size() + 1);
    const auto coordinate = [&] { return words.number<double>("coordinate"); };
    vertices_.push_back({coordinate(), coordinate(), coordinate()});
  }

  /// In format 3a, a letter gives the shape. The lines that follow give the origin, the azimuth and
  /// the tilt of its plane, and then its size or its corners within that plane.
  polygon::Convex take_shape(Words& record) {
    const std::string shape = lower_case(record.word()).substr(0, 1);
    if (shape != "r" && shape != "q" && shape != "t") record.fail("the shape must be R, Q or T");
    Words line(unread_.substr(0, 0));
    const auto next = [&](const char* meaning) {
      while (line.at_end() && !unread_.empty()) line = Words(cut_line(unread_));
      return line.number<double>(meaning);
    };
    const Vec3d origin{next("coordinate"), next("coordinate"), next("coordinate")};
    const auto [sin_azimuth, cos_azimuth] = sine_and_cosine(next("azimuth"));
    const auto [sin_tilt, cos_tilt] = sine_and_cosine(next("tilt"));
    const Vec3d right{-cos_azimuth, sin_azimuth, 0};
    const Vec3d up{-cos_tilt * sin_azimuth, -cos_tilt * cos_azimuth, sin_tilt};
    if (shape == "r") {
      const Vec3d width = right * next("width");
      const Vec3d height = up * next("height");
      return {origin + height, origin, origin + width, origin + width + height};
    }
    polygon::Convex outline(shape == "t" ? 3 : 4, origin);
    for (Vec3d& corner : outline) {
      corner = corner + right * next("coordinate");
      corner = corner + up * next("coordinate");
    }
    return outline;
  }

  polygon::Convex take_outline(Words& words) {
    words.expect_number("surface number", scene_.surfaces.size() + scene_.blockers.size() + 1);
    if (has_shapes_) return take_shape(words);
    polygon::Convex outline;
    outline.reserve(4);
    for (int corner = 0; corner < 4; ++corner) {
      const auto vertex = words.number<std::size_t>("vertex number");
      if (vertex == 0 && corner == 3) break;  // A triangle.
      if (vertex == 0 || vertex > vertices_.size()) {
        words.fail(fmt::format("vertex {} has not been defined", vertex));
      }
      outline.push_back(vertices_[vertex - 1]);
    }
    return outline;
  }

  void take_surface(Words& words) {
    if (!scene_.blockers.empty()) words.fail("surfaces must come before all blockers");
    Vs3Surface surface{words.position(),
                       take_outline(words),
                       words.number<std::size_t>("base surface"),
                       words.number<std::size_t>("surface to merge into"),
                       words.number<double>("emissivity"),
                       valid_utf8(words.word())};
    if (surface.merged_into > scene_.surfaces.size()) {
      words.fail("a surface can be merged only into an earlier one");
    }
    if (surface.emissivity < 0 || surface.emissivity > 1) {
      words.fail("the emissivity must be from 0 to 1");
    }
    scene_.surfaces.push_back(std::move(surface));
  }

  std::string_view unread_;
  /// Whether the format is 3a.
  bool has_shapes_ = false;
  std::vector<Vec3d> vertices_;
  Vs3Scene scene_;
};

using polygon::area_vector;
using polygon::Convex;
using polygon::is_convex;
using polygon::subtract;

/// Files hold few decimals, so a subsurface may stray by this share of its base's size.
constexpr double kSlack = 1e-4;

/// Cuts a subsurface out of the pieces of its base.
void cut_out(const Vs3Surface& part, const Vs3Surface& base, std::vector<Convex>& pieces) {
  const auto fail = [&](const char* cause) {
    throw ParseError(part.position,
                     fmt::format("this subsurface of surface {} {}", part.base, cause));
  };
  if (!is_convex(base.outline) || !is_convex(part.outline)) fail("or that base is not convex");
  const Vec3d normal = area_vector(base.outline);
  const double size = std::sqrt(length(normal));
  if (dot(area_vector(part.outline), normal) <= 0) fail("does not face the same way");
  for (const Vec3d& corner : part.outline) {
    const double height = dot(corner - base.outline[0], normal) / length(normal);
    if (std::abs(height) > kSlack * size) fail("is not in its plane");
  }
  const double area = length(area_vector(part.outline));
  const double missing = area - subtract(pieces, part.outline);
  if (missing > kSlack * size * std::sqrt(area)) fail("reaches outside it, or overlaps another");
}

/// For each surface, what its subsurfaces leave of it.
std::vector<std::vector<Convex>> cut_surfaces(const Vs3Scene& scene) {
  std::vector<std::vector<Convex>> pieces;
  for (const Vs3Surface& surface : scene.surfaces) {
    // One that lies in a blocker is smaller, and so on top of it anyway.
    const bool in_blocker = surface.base > scene.surfaces.size() &&
                            surface.base - scene.surfaces.size() <= scene.blockers.size();
    if (surface.base > 0 && !in_blocker) {
      if (surface.base > pieces.size()) {
        throw ParseError(surface.position, "the base must be an earlier surface or a blocker");
      }
      cut_out(surface, scene.surfaces[surface.base - 1], pieces[surface.base - 1]);
    }
    pieces.push_back({surface.outline});
  }
  return pieces;
}

/// The object of each surface. Names need not differ in View3D, so a repeat gains its number.
std::vector<std::string> object_names(const Vs3Scene& scene) {
  std::vector<std::string> names;
  std::unordered_set<std::string> taken(scene.surfaces.size());
  for (const Vs3Surface& surface : scene.surfaces) {
    std::string name = surface.merged_into > 0 ? names[surface.merged_into - 1] : surface.name;
    while (surface.merged_into == 0 && (name.empty() || !taken.insert(name).second)) {
      name += fmt::format("#{}", names.size() + 1);
    }
    names.push_back(std::move(name));
  }
  return names;
}

class MeshBuilder {
 public:
  void add_surface(const Convex& piece, const Vs3Surface& surface, const std::string& object) {
    std::string& material = material_of_[surface.emissivity];
    if (material.empty()) {
      material = fmt::format("emissivity {}", surface.emissivity);
      const double reflectance = 1 - surface.emissivity;
      mesh_.material_library.push_back({material, Rgb{reflectance, reflectance, reflectance}});
    }
    add_face(piece, object, surface.name.empty() ? object : surface.name, material);
  }

  void add_blocker(const Convex& outline) {
    // No surface's name holds a space.
    const std::string name = "view blockers";
    add_face(outline, name, name, name);
    ++mesh_.blocker_count;
  }

  Mesh finish() && {
    mesh_.objects = std::move(objects_).finish(mesh_.face_count());
    mesh_.groups = std::move(groups_).finish(mesh_.face_count());
    mesh_.materials = std::move(materials_).finish(mesh_.face_count());
    return std::move(mesh_);
  }

 private:
  void add_face(const Convex& outline, const std::string& object, const std::string& group,
                const std::string& material) {
    objects_.start(mesh_.face_count(), object);
    groups_.start(mesh_.face_count(), group);
    materials_.start(mesh_.face_count(), material);
    for (const Vec3d& corner : outline) {
      mesh_.corners.push_back(mesh_.vertices.size());
      mesh_.vertices.push_back({corner.x, corner.y, corner.z});
    }
    mesh_.face_starts.push_back(mesh_.corners.size());
  }

  Mesh mesh_;
  LabelBuilder objects_, groups_, materials_;
  std::unordered_map<double, std::string> material_of_;
};

Mesh make_mesh(const Vs3Scene& scene) {
  std::vector<std::vector<Convex>> pieces = cut_surfaces(scene);
  const std::vector<std::string> objects = object_names(scene);
  MeshBuilder builder;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    // A surface that is wholly covered keeps its number, as a face without area.
    if (pieces[i].empty()) pieces[i].emplace_back(3, scene.surfaces[i].outline[0]);
    builder.add_surface(pieces[i][0], scene.surfaces[i], objects[i]);
  }
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    for (const Convex& piece : std::span(pieces[i]).subspan(1)) {
      builder.add_surface(piece, scene.surfaces[i], objects[i]);
    }
  }
  for (const Convex& blocker : scene.blockers) builder.add_blocker(blocker);
  return std::move(builder).finish();
}

}  // namespace

Mesh read_vs3(const Text& text) {
  Mesh mesh = with_line_numbers(text, [&] { return make_mesh(Vs3Parser(text.view()).parse()); });
  check_size(text.name(), {mesh.vertices.size(), mesh.face_count(), mesh.corners.size()});
  finite_reach(text.name(), mesh, 0, mesh.vertices.size());
  return mesh;
}

}  // namespace rayface::read
