// Finds the boundary of a volume mesh: sorted by their nodes, the sides that two elements share
// come together, and so do the surface elements that lie on them.
#include "rayface/elements.hpp"

#include <fmt/core.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <optional>
#include <tuple>
#include <unordered_map>

#include "backend/free_memory.hpp"
#include "mesh/polygon/area_vector.hpp"
#include "mesh/validate.hpp"
#include "rayface/error.hpp"

namespace rayface {
namespace {

using Nodes = std::span<const std::uint32_t>;

constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

/// The sides of an element, as digits that number its corners. They face outwards if its first
/// three corners run anticlockwise as seen from its last.
const std::vector<std::string_view>& sides_of(std::size_t corners) {
  static const std::array<std::vector<std::string_view>, 9> sides{
      {{},
       {},
       {},
       {},
       {"021", "013", "032", "123"},
       {"0321", "014", "124", "234", "304"},
       {"021", "345", "0143", "1254", "2035"},
       {},
       {"0321", "4567", "0154", "1265", "2376", "3047"}}};
  return sides[corners < sides.size() ? corners : 0];
}

/// A side of a volume element, or a surface element.
struct Side {
  /// Its distinct nodes in ascending order, filled up with kNone.
  std::array<std::uint32_t, 4> key;
  /// Its place in `sides_of`, or kNone for a surface element.
  std::uint32_t place;
  std::uint32_t element;

  [[nodiscard]] bool is_surface() const { return place == kNone; }
};

template <class Node>
std::array<std::uint32_t, 4> key_of(std::size_t count, const Node& node) {
  std::array<std::uint32_t, 4> key{node(0), node(1), node(2), count > 3 ? node(3) : kNone};
  std::ranges::sort(key);
  std::fill(std::unique(key.begin(), key.end()), key.end(), kNone);
  return key;
}

/// Ranks elements by how many share their physical group. Those without one come last.
class GroupSizes {
 public:
  explicit GroupSizes(const Labels& labels) : labels_(labels), sizes_(labels.names.size()) {
    for (const std::uint32_t label : labels.of_face) ++sizes_[label];
    for (std::size_t i = 0; i < sizes_.size(); ++i)
      sizes_[i] = labels.names[i].empty() ? kNone : sizes_[i];
  }

  [[nodiscard]] std::uint32_t of(std::uint32_t element) const {
    return labels_.of_face.empty() ? kNone : sizes_[labels_.of_face[element]];
  }
  [[nodiscard]] bool precedes(const Side& a, const Side& b) const {
    return std::pair(of(a.element), a.element) < std::pair(of(b.element), b.element);
  }

 private:
  const Labels& labels_;
  std::vector<std::uint32_t> sizes_;
};

std::string_view name_in(const Labels& labels, std::size_t element) {
  return labels.of_face.empty() ? std::string_view() : labels.names[labels.of_face[element]];
}

class SurfaceFinder {
 public:
  SurfaceFinder(std::vector<Point> nodes, const Elements& surfaces, const Elements& volumes)
      : surfaces_(surfaces),
        volumes_(volumes),
        surface_groups_(surfaces.physical),
        volume_groups_(volumes.physical),
        is_kept_(surfaces.size(), true),
        behind_(surfaces.size()) {
    mesh_.vertices = std::move(nodes);
  }

  Mesh find() && {
    std::vector<Side> sides = sorted_sides();
    for (auto first = sides.begin(); first != sides.end();) {
      const auto end =
          std::find_if(first, sides.end(), [&](const Side& it) { return it.key != first->key; });
      const auto middle = std::find_if(first, end, [](const Side& it) { return it.is_surface(); });
      classify({first, middle}, {middle, end});
      first = end;
    }
    for (std::uint32_t i = 0; i < surfaces_.size(); ++i) {
      if (is_kept_[i]) add_face(surfaces_[i], surfaces_, i, behind_[i]);
    }
    std::ranges::sort(uncovered_, {},
                      [](const Side& it) { return std::pair(it.element, it.place); });
    for (const Side& side : uncovered_)
      add_face(nodes_of(side.element, side.place), volumes_, side.element, side);
    return std::move(mesh_);
  }

 private:
  [[nodiscard]] std::vector<Side> sorted_sides() const {
    const std::size_t most = surfaces_.size() + volumes_.corners.size();
    require_host_memory(most * sizeof(Side), "finding the boundary of the mesh",
                        "export its surface alone");
    std::vector<Side> sides;
    sides.reserve(most);
    for (std::uint32_t i = 0; i < volumes_.size(); ++i) {
      for (std::uint32_t place = 0; const std::string_view side : sides_of(volumes_[i].size())) {
        const auto key =
            key_of(side.size(), [&](std::size_t k) { return volumes_[i][side[k] - '0']; });
        // A side of a collapsed element may be a line.
        if (key[2] != kNone) sides.push_back({key, place, i});
        ++place;
      }
    }
    for (std::uint32_t i = 0; i < surfaces_.size(); ++i) {
      const Nodes face = surfaces_[i];
      if (face.size() <= 4)
        sides.push_back({key_of(face.size(), [&](std::size_t k) { return face[k]; }), kNone, i});
    }
    tbb::parallel_sort(sides.begin(), sides.end(), [](const Side& a, const Side& b) {
      return std::tie(a.key, a.place) < std::tie(b.key, b.place);
    });
    return sides;
  }

  /// Takes all the sides of volumes, and all the surface elements, that have the same nodes.
  void classify(std::span<const Side> sides, std::span<Side> faces) {
    const auto is_first_again = [&](const Side& it) { return apex(it) == apex(sides.front()); };
    if (sides.empty() || !std::ranges::all_of(sides.subspan(1), is_first_again)) {
      drop_repeats(faces);
      for (const Side& face : faces) {
        if (!sides.empty() && surface_groups_.of(face.element) == kNone)
          is_kept_[face.element] = false;
      }
      return;
    }
    const Side owner =
        std::ranges::min(sides, std::bind_front(&GroupSizes::precedes, &volume_groups_));
    if (faces.empty()) return uncovered_.push_back(owner);
    const Side best =
        std::ranges::min(faces, std::bind_front(&GroupSizes::precedes, &surface_groups_));
    for (const Side& face : faces) is_kept_[face.element] = face.element == best.element;
    behind_[best.element] = owner;
  }

  /// A node off the side, which tells an element's neighbour from its copy in another group.
  [[nodiscard]] std::uint32_t apex(const Side& side) const {
    std::uint32_t lowest = kNone;
    for (const std::uint32_t node : volumes_[side.element]) {
      if (std::ranges::count(side.key, node) == 0) lowest = std::min(lowest, node);
    }
    return lowest;
  }

  /// Of the copies of an element in several groups, keeps that in the smallest. The two faces of a
  /// thin sheet differ in the order of their nodes, and both stay.
  void drop_repeats(std::span<Side> faces) {
    const auto is_same = [&](const Side& a, const Side& b) {
      return std::ranges::equal(surfaces_[a.element], surfaces_[b.element]);
    };
    std::ranges::sort(faces, [&](const Side& a, const Side& b) {
      return is_same(a, b)
                 ? surface_groups_.precedes(a, b)
                 : std::ranges::lexicographical_compare(surfaces_[a.element], surfaces_[b.element]);
    });
    for (std::size_t i = 1, best = 0; i < faces.size(); ++i) {
      if (!is_same(faces[best], faces[i])) best = i;
      is_kept_[faces[i].element] = name_in(surfaces_.physical, faces[i].element) ==
                                   name_in(surfaces_.physical, faces[best].element);
    }
  }

  [[nodiscard]] std::vector<std::uint32_t> nodes_of(std::uint32_t element,
                                                    std::size_t place) const {
    std::vector<std::uint32_t> nodes;
    for (const char digit : sides_of(volumes_[element].size())[place])
      nodes.push_back(volumes_[element][digit - '0']);
    return nodes;
  }

  [[nodiscard]] Vec3d position(std::uint32_t node) const {
    return bit_cast<Vec3d>(mesh_.vertices[node]);
  }
  [[nodiscard]] Vec3d normal(Nodes face) const {
    return polygon::twice_area_vector(face.size(),
                                      [&](std::size_t i) { return position(face[i]); });
  }

  /// Meshers differ on which way an element is numbered, so the sign of its volume decides.
  [[nodiscard]] Vec3d outward(const Side& side) const {
    const Nodes element = volumes_[side.element];
    double volume = 0;
    for (std::size_t place = 0; place < sides_of(element.size()).size(); ++place) {
      const std::vector<std::uint32_t> nodes = nodes_of(side.element, place);
      volume += dot(normal(nodes), position(nodes[0]) - position(element[0]));
    }
    return normal(nodes_of(side.element, side.place)) * (volume < 0 ? -1.0 : 1.0);
  }

  /// The face takes its names from an element of `source`.
  void add_face(Nodes face, const Elements& source, std::size_t element,
                const std::optional<Side>& behind) {
    mesh_.corners.insert(mesh_.corners.end(), face.begin(), face.end());
    if (behind && dot(normal(face), outward(*behind)) < 0) {
      std::reverse(mesh_.corners.begin() + mesh_.face_starts.back() + 1, mesh_.corners.end());
    }
    mesh_.face_starts.push_back(mesh_.corners.size());
    const auto label = [](Labels& labels, NameIndex& index, std::string_view name) {
      const auto [entry, is_new] = index.try_emplace(name, labels.names.size());
      if (is_new) labels.names.emplace_back(name);
      labels.of_face.push_back(entry->second);
    };
    label(mesh_.objects, objects_, name_in(source.physical, element));
    label(mesh_.groups, groups_, name_in(source.entity, element));
    label(mesh_.materials, materials_, behind ? name_in(volumes_.physical, behind->element) : "");
  }

  using NameIndex = std::unordered_map<std::string_view, std::uint32_t>;

  const Elements& surfaces_;
  const Elements& volumes_;
  GroupSizes surface_groups_, volume_groups_;
  /// For each surface element, whether it becomes a face, and the side of the boundary that it
  /// covers.
  std::vector<bool> is_kept_;
  std::vector<std::optional<Side>> behind_;
  /// The sides of the boundary that no surface element covers.
  std::vector<Side> uncovered_;
  NameIndex objects_, groups_, materials_;
  Mesh mesh_;
};

void validate_elements(const Elements& elements, std::size_t nodes, bool are_volumes) {
  const char* const kind = are_volumes ? "volume" : "surface";
  const auto& starts = elements.starts;
  if (starts.empty() || starts.front() != 0 || starts.back() != elements.corners.size() ||
      !std::ranges::is_sorted(starts)) {
    throw InputError(fmt::format(
        "the starts of the {} elements must rise from 0 to the number of corners", kind));
  }
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const Nodes corners = elements[i];
    if (are_volumes ? sides_of(corners.size()).empty() : corners.size() < 3) {
      throw InputError(
          fmt::format("{} element {} cannot have {} corners", kind, i, corners.size()));
    }
    if (const std::uint32_t node = std::ranges::max(corners); node >= nodes) {
      throw InputError(
          fmt::format("{} element {} uses node {}, but there are only {}", kind, i, node, nodes));
    }
  }
  validate_labels(elements.physical, elements.size(), "physical");
  validate_labels(elements.entity, elements.size(), "entity");
}

}  // namespace

Mesh make_mesh_from_elements(std::vector<Point> nodes, const Elements& surfaces,
                             const Elements& volumes) {
  validate_elements(surfaces, nodes.size(), false);
  validate_elements(volumes, nodes.size(), true);
  Mesh mesh = SurfaceFinder(std::move(nodes), surfaces, volumes).find();
  validate(mesh);
  return mesh;
}

}  // namespace rayface
