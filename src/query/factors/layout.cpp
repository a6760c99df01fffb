#include "query/factors/layout.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "rayface/error.hpp"
#include "scene/tracer.hpp"

namespace rayface::factors {
namespace {

/// A key holds a column and a replicate in 32 bits.
constexpr std::size_t kMaxSurfaces = 250'000'000;

/// Which surface each side belongs to. Blockers, and backs unless there are two sides, have none.
class Grouping {
 public:
  Grouping(const Mesh& mesh, const ViewFactorOptions& options)
      : faces_(mesh.face_count() - mesh.blocker_count),
        sides_(options.two_sided ? 2 : 1),
        labels_(surface_of_face(mesh, options.by)) {}

  [[nodiscard]] std::uint32_t faces() const { return faces_; }
  [[nodiscard]] std::uint32_t sides() const { return sides_; }
  [[nodiscard]] bool by_face() const { return labels_.size() == 0; }
  /// Whether surface n is the front of face n. Such a layout shares arrays with the scene, since
  /// getting the pages for copies would take a tenth as long as a GPU takes to trace.
  [[nodiscard]] bool is_plain() const { return by_face() && sides_ == 1; }

  /// Names that only blockers bear come last, and are left out.
  [[nodiscard]] std::vector<std::string> names() const {
    if (by_face()) return {};
    const auto used = labels_.names.view().first(
        std::ranges::max(labels_.of_row.view().first(faces_)) + std::size_t{1});
    return {used.begin(), used.end()};
  }

  /// Calls `visit(side, surface)` for the sides of a face that have one.
  template <class Visit>
  void for_each_side(std::uint32_t face, Visit visit) const {
    if (face >= faces_) return;
    const std::uint32_t label = by_face() ? face : labels_.of_row[face];
    for (std::uint32_t back = 0; back < sides_; ++back) {
      visit(side_of<Emitter>(face, back != 0), label * sides_ + back);
    }
  }

 private:
  std::uint32_t faces_, sides_;
  Text labels_;
};

bool matches(const std::string& pattern, const std::string& name) {
  return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

/// A name such as `wall[2]` stands for itself alone, although it reads as a pattern.
std::vector<bool> matching_names(const std::string& pattern, std::span<const std::string> names) {
  const bool is_name = std::ranges::count(names, pattern) > 0;
  std::vector<bool> matching(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    matching[i] = is_name ? names[i] == pattern : matches(pattern, names[i]);
  }
  return matching;
}

/// Among the first `faces` faces, by their labels or, without any, by their numbers.
std::vector<bool> matching_faces(const std::string& pattern, const Labels* labels,
                                 std::size_t faces) {
  const std::vector<bool> names =
      labels ? matching_names(pattern, labels->names) : std::vector<bool>();
  std::vector<bool> matching(faces);
  for (std::size_t face = 0; face < faces; ++face) {
    matching[face] = labels ? !labels->of_face.empty() && names[labels->of_face[face]]
                            : matches(pattern, std::to_string(face));
  }
  return matching;
}

bool has_any(const std::vector<bool>& marks) {
  return std::ranges::find(marks, true) != marks.end();
}

/// By number, object, group or material, which must agree unless a prefix such as `object:` picks
/// one.
std::vector<bool> select_faces(const std::string& pattern, const Mesh& mesh, std::size_t faces) {
  const std::array<std::pair<std::string, const Labels*>, 4> kinds{
      {{"face:", nullptr},
       {"object:", &mesh.objects},
       {"group:", &mesh.groups},
       {"material:", &mesh.materials}}};
  std::vector<bool> selected;
  std::string reading;
  for (const auto& [prefix, labels] : kinds) {
    std::vector<bool> matching = matching_faces(pattern, labels, faces);
    if (!has_any(matching) && pattern.starts_with(prefix)) {
      matching = matching_faces(pattern.substr(prefix.size()), labels, faces);
    }
    if (!has_any(matching) || matching == selected) continue;
    if (!selected.empty()) {
      throw InputError(fmt::format("'{0}' may mean different faces: write '{1}{0}' or '{2}{0}'",
                                   pattern, reading, prefix));
    }
    selected = std::move(matching);
    reading = prefix;
  }
  return selected;
}

/// An area for each face, or for each side of each face.
struct Areas {
  std::span<const double> values;
  bool by_side;

  [[nodiscard]] double of(Emitter side) const { return values[row_of(side, by_side)]; }
};

/// The surfaces that some patterns choose.
class Choice {
 public:
  Choice(std::span<const std::string> patterns, const Mesh& mesh, const Grouping& grouping,
         std::span<const std::string> names)
      : shift_(grouping.sides() - 1) {
    for (const std::string& pattern : patterns) {
      const bool by_face = grouping.by_face();
      const std::vector<bool> matching =
          by_face ? select_faces(pattern, mesh, grouping.faces()) : matching_names(pattern, names);
      if (!has_any(matching)) {
        throw InputError(
            fmt::format("'{}' matches no {}", pattern,
                        by_face ? "face's number, object, group or material" : "surface's name"));
      }
      chosen_.resize(matching.size());
      for (std::size_t i = 0; i < matching.size(); ++i) chosen_[i] = chosen_[i] || matching[i];
    }
  }

  [[nodiscard]] bool has_all() const { return chosen_.empty(); }
  [[nodiscard]] bool has(std::uint32_t surface) const {
    return has_all() || chosen_[surface >> shift_];
  }

 private:
  std::uint32_t shift_;
  std::vector<bool> chosen_;
};

Values<double> surface_areas(const Grouping& grouping, const Areas& of_faces, std::size_t size) {
  if (grouping.is_plain()) return Values<double>::borrow(of_faces.values.first(size));
  std::vector<double> areas(size);
  for (std::uint32_t face = 0; face < grouping.faces(); ++face) {
    grouping.for_each_side(
        face, [&](Emitter side, std::uint32_t surface) { areas[surface] += of_faces.of(side); });
  }
  return Values(std::move(areas));
}

/// Rounding lets a rare ray find a side that is wholly buried. It counts as ending on a back.
std::vector<std::uint32_t> column_table(const Mesh& mesh, const Grouping& grouping,
                                        const Areas& open, const Choice& to, std::uint32_t size) {
  const bool all_are_open = std::ranges::find(open.values, 0.0) == open.values.end();
  if (grouping.by_face() && to.has_all() && mesh.blocker_count == 0 && all_are_open) return {};
  std::vector<std::uint32_t> columns(2 * mesh.face_count(), sink_column(size, Sink::back));
  for (std::uint32_t face = 0; face < grouping.faces(); ++face) {
    grouping.for_each_side(face, [&](Emitter side, std::uint32_t surface) {
      if (open.of(side) == 0) return;
      columns[ordinal(side)] = to.has(surface) ? surface : sink_column(size, Sink::unwanted);
    });
  }
  return columns;
}

/// The surfaces, in the order in which their first faces come.
std::vector<std::uint32_t> surfaces_by_position(const Grouping& grouping,
                                                std::vector<std::uint32_t> order,
                                                std::uint32_t size) {
  if (grouping.is_plain()) {
    std::erase_if(order, [&](std::uint32_t face) { return face >= size; });
    return order;
  }
  std::vector<std::uint32_t> surfaces;
  std::vector<bool> listed(size);
  for (const std::uint32_t face : order) {
    grouping.for_each_side(face, [&](Emitter, std::uint32_t surface) {
      if (!listed[surface]) surfaces.push_back(surface);
      listed[surface] = true;
    });
  }
  return surfaces;
}

void list_members(const Grouping& grouping, const Areas& open, std::span<const std::uint32_t> order,
                  Layout& layout) {
  const auto for_each_member = [&](auto visit) {
    for (const std::uint32_t face : order) {
      grouping.for_each_side(face, [&](Emitter side, std::uint32_t surface) {
        if (open.of(side) > 0) visit(side, surface);
      });
    }
  };
  std::vector<std::uint32_t>& starts = layout.member_starts;
  starts.resize(layout.size() + 1);
  for_each_member([&](Emitter, std::uint32_t surface) { ++starts[surface + 1]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  layout.members.resize(starts.back());
  std::vector<std::uint32_t> next = starts;
  std::vector<double> area_to_here(layout.size());
  for_each_member([&](Emitter side, std::uint32_t surface) {
    area_to_here[surface] += open.of(side);
    layout.members[next[surface]++] = {side, area_to_here[surface] / layout.open_areas[surface]};
  });
}

std::vector<double> open_shares_of(const Layout& layout, const Choice& from) {
  if (std::ranges::equal(layout.open_areas.view(), layout.areas.view())) return {};
  std::vector<double> shares(layout.size(), 1);
  for (std::uint32_t row = 0; row < layout.size(); ++row) {
    if (from.has(row) && layout.areas[row] > 0)
      shares[row] = layout.open_areas[row] / layout.areas[row];
  }
  return shares;
}

}  // namespace

Layout make_layout(const Scene& scene, std::vector<std::uint32_t> order,
                   const ViewFactorOptions& options) {
  const Mesh& mesh = scene.mesh();
  const Grouping grouping(mesh, options);
  Layout layout;
  layout.two_sided = options.two_sided;
  layout.reciprocal = !options.raw;
  layout.names = grouping.names();
  const std::size_t size =
      (grouping.by_face() ? grouping.faces() : layout.names.size()) * grouping.sides();
  if (size > kMaxSurfaces) {
    throw InputError(fmt::format("{} surfaces are past the limit of {}", size, kMaxSurfaces));
  }
  const Choice from(options.from, mesh, grouping, layout.names);
  const Choice to(options.to, mesh, grouping, layout.names);

  const OpenParts& parts = scene.tracer().open_parts(options.two_sided);
  const Areas open{parts.areas, options.two_sided};
  layout.open_parts = parts.emitters.view();
  layout.open_areas = surface_areas(grouping, open, size);
  layout.areas =
      options.open_area ? layout.open_areas : surface_areas(grouping, {scene.areas(), false}, size);
  layout.open_shares = open_shares_of(layout, from);
  layout.column_of_side = column_table(mesh, grouping, open, to, size);
  if (!grouping.by_face()) list_members(grouping, open, order, layout);

  const auto is_idle = [&](std::uint32_t row) {
    return !from.has(row) || layout.open_areas[row] == 0;
  };
  layout.emitters = surfaces_by_position(grouping, std::move(order), size);
  std::erase_if(layout.emitters, is_idle);
  layout.mutual.resize(layout.columns());
  for (std::uint32_t row = 0; row < size; ++row) {
    layout.mutual[row] = !is_idle(row) && to.has(row) ? 1 : 0;
  }
  return layout;
}

}  // namespace rayface::factors
