#include "check/topology.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/math/hash.hpp"

namespace rayface::checking {
namespace {

/// Normals with a larger dot product are taken for parallel.
constexpr double kNearlyParallel = 0.99;
/// Faces whose planes' normals have a larger one continue each other smoothly.
constexpr double kSmooth = 0.9;

bool agree(const Model& model, std::uint32_t edge, std::uint32_t twin) {
  return model.vertex(edge) != model.vertex(twin);
}

double alignment(const Model& model, std::uint32_t edge, std::uint32_t twin) {
  return dot(model.normal(model.face_of(edge)), model.normal(model.face_of(twin)));
}

/// Pairs those of the half-edges on one edge that `match` each other and no third.
template <class Match>
void pair_matches(const Model& model, std::span<const std::uint32_t> edges,
                  std::span<std::uint32_t> twins, const Match& match) {
  const auto only_match = [&](std::uint32_t a) {
    const auto matches = [&](std::uint32_t b) {
      return b != a && twins[b] == kNone && match(a, b);
    };
    return std::ranges::count_if(edges, matches) == 1 ? *std::ranges::find_if(edges, matches)
                                                      : kNone;
  };
  for (const std::uint32_t a : edges) {
    const std::uint32_t b = twins[a] == kNone ? only_match(a) : kNone;
    if (b == kNone || only_match(b) != a) continue;
    // Two that disagree may also lie on each other, or each have a partner among the others.
    const auto opposed = std::ranges::count_if(edges, [&](auto c) { return agree(model, a, c); });
    const bool is_unbalanced = std::ssize(edges) - 2 * opposed >= 2;
    if (agree(model, a, b) || (is_unbalanced && alignment(model, a, b) < kNearlyParallel)) {
      twins[a] = b;
      twins[b] = a;
    }
  }
}

/// Where things touch, an edge has more than two faces. Those belong together that share the
/// file's own vertices, an object or all their names, or that run on flat past the others.
void pair_on_edge(const Model& model, std::span<const std::uint32_t> edges,
                  std::span<std::uint32_t> twins) {
  const Mesh& mesh = model.mesh();
  const auto pair_by = [&](const auto& key) {
    pair_matches(model, edges, twins, [&](auto a, auto b) { return key(a) == key(b); });
  };
  if (edges.size() > 2) {
    pair_by([&](auto edge) {
      return std::minmax({mesh.corners[edge], mesh.corners[model.next(edge)]});
    });
    if (!mesh.objects.of_face.empty()) {
      pair_by([&](auto edge) { return mesh.objects.of_face[model.face_of(edge)]; });
    }
    pair_by([&](auto edge) { return model.surface(model.face_of(edge)); });
    pair_matches(model, edges, twins, [&](auto a, auto b) {
      return agree(model, a, b) && alignment(model, a, b) > kSmooth;
    });
  }
  pair_by([](auto /*edge*/) { return 0; });
}

/// For each half-edge, the one that continues its surface, or kNone. One that is passed over, for
/// want of length or area, is its own twin.
std::vector<std::uint32_t> find_twins(const Model& model, std::vector<std::uint32_t>& boundary) {
  constexpr std::size_t kMostOnAnEdge = 16;
  const std::size_t count = model.mesh().corners.size();
  std::vector<std::uint64_t> keys(count);
  HostExecutor executor;
  executor.for_each("name edges", count, [&](std::uint32_t edge) {
    keys[edge] = model.area(model.face_of(edge)) > 0 ? model.edge_key(edge) : 0;
  });
  const std::vector<std::uint32_t> first = first_equal(
      count, [&](std::uint32_t edge) { return hash(0, keys[edge]); },
      [&](std::uint32_t a, std::uint32_t b) { return keys[a] == keys[b]; });
  // A linked list of the half-edges on each edge, from the first.
  std::vector<std::uint32_t> next(count, kNone);
  for (std::uint32_t edge = count; edge-- > 0;) {
    if (first[edge] != edge) next[edge] = std::exchange(next[first[edge]], edge);
    if (first[edge] == edge && next[edge] == kNone && keys[edge] != 0) boundary.push_back(edge);
  }
  std::vector<std::uint32_t> twins(count, kNone);
  executor.for_each("pair edges", count, [&](std::uint32_t edge) {
    if (keys[edge] == 0) twins[edge] = edge;
    if (keys[edge] == 0 || first[edge] != edge) return;
    std::array<std::uint32_t, kMostOnAnEdge> edges{};
    std::size_t size = 0;
    for (; edge != kNone && size < edges.size(); edge = next[edge]) edges[size++] = edge;
    if (edge == kNone) pair_on_edge(model, std::span(edges).first(size), twins);
  });
  return twins;
}

/// Joins the sides of pieces, 2p and 2p + 1, where the front of one runs on into the back of
/// another. An awning may well disagree with its wall, so an edge counts only within a smooth
/// surface, or if its piece disagrees along most of its outline, as each in a closed surface does.
DisjointSets join_sides(const Model& model, const Grouping& pieces,
                        std::span<const std::uint32_t> twins) {
  const auto piece_of = [&](std::uint32_t edge) { return pieces.of(model.face_of(edge)); };
  std::vector<std::uint32_t> conflicts;
  std::vector<double> excess(pieces.size());
  for (std::uint32_t edge = 0; edge < twins.size(); ++edge) {
    const std::uint32_t twin = twins[edge];
    if (twin == edge || (twin != kNone && agree(model, edge, twin))) continue;
    const double size = length(model.point(model.next(edge)) - model.point(edge));
    excess[piece_of(edge)] += twin == kNone ? -1.01 * size : size;  // A tie is not most.
    if (twin != kNone) conflicts.push_back(edge);
  }
  DisjointSets sides(2 * pieces.size());
  for (const std::uint32_t edge : conflicts) {
    const bool is_smooth =
        alignment(model, edge, twins[edge]) < -kSmooth &&
        model.surface(model.face_of(edge)) == model.surface(model.face_of(twins[edge]));
    if (excess[piece_of(edge)] <= 0 && !is_smooth) continue;
    const std::uint32_t a = sides.find(2 * piece_of(edge));
    const std::uint32_t b = sides.find(2 * piece_of(twins[edge]));
    if (a / 2 == b / 2) continue;  // Joined already, or a Möbius strip.
    sides.join(a, b ^ 1);
    sides.join(a ^ 1, b);
  }
  return sides;
}

/// Six times the signed volume between the face and the frame's origin.
double volume_under(const Model& model, std::uint32_t face) {
  const std::uint32_t first = model.mesh().face_starts[face];
  double volume = 0;
  for (auto corner = first + 1; model.next(corner) != first; ++corner) {
    volume += dot(model.point(first), cross(model.point(corner), model.point(corner + 1)));
  }
  return model.is_flipped() ? -volume : volume;
}

Grouping join_by_vertices(const Model& model, const Grouping& components) {
  DisjointSets sets(components.size());
  std::vector<std::uint32_t> component_at(model.mesh().vertices.size(), kNone);
  for (std::uint32_t corner = 0; corner < model.mesh().corners.size(); ++corner) {
    const std::uint32_t component = components.of(model.face_of(corner));
    const std::uint32_t earlier = std::exchange(component_at[model.vertex(corner)], component);
    if (earlier != kNone && earlier != component) sets.join(earlier, component);
  }
  return {model, [&](std::uint32_t face) { return sets.find(components.of(face)); }};
}

}  // namespace

Grouping::Grouping(const Model& model, const std::function<std::uint32_t(std::uint32_t)>& key)
    : of_face_(model.face_count()), faces_(model.face_count()) {
  std::vector<std::uint32_t> group_of_key(2 * model.face_count(), kNone);
  for (std::uint32_t face = 0; face < model.face_count(); ++face) {
    std::uint32_t& group = group_of_key[key(face)];
    if (group == kNone) {
      group = size();
      areas_.push_back(0);
      starts_.push_back(0);
    }
    of_face_[face] = group;
    areas_[group] += model.area(face);
    ++starts_[group];
  }
  starts_.push_back(0);
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (std::uint32_t face = faces_.size(); face-- > 0;) faces_[--starts_[of(face)]] = face;
}

Topology::Topology(const Model& model) : minority(model.face_count()) {
  const std::vector<std::uint32_t> twins = find_twins(model, boundary_edges);
  DisjointSets agreeing(model.face_count());
  Flags is_open(model.face_count());
  for (std::uint32_t edge = 0; edge < twins.size(); ++edge) {
    if (twins[edge] == kNone) {
      is_open[model.face_of(edge)] = 1;
    } else if (agree(model, edge, twins[edge])) {
      agreeing.join(model.face_of(edge), model.face_of(twins[edge]));
    }
  }
  pieces = {model, [&](std::uint32_t face) { return agreeing.find(face); }};
  DisjointSets sides = join_sides(model, pieces, twins);
  const auto front_of = [&](std::uint32_t face) { return sides.find(2 * pieces.of(face)); };
  components = {model, [&](std::uint32_t face) { return front_of(face) / 2; }};
  parts = join_by_vertices(model, components);

  closures.resize(components.size());
  for (std::uint32_t component = 0; component < components.size(); ++component) {
    const auto faces = components.faces(component);
    const bool is_closed = std::ranges::none_of(faces, [&](auto f) { return is_open[f] != 0; });
    // Both as the first face points.
    double lead = 0;
    double volume = 0;
    for (const std::uint32_t face : faces) {
      const double sign = front_of(face) == front_of(faces[0]) ? 1 : -1;
      lead += sign * model.area(face);
      if (is_closed) volume += sign * volume_under(model, face);
    }
    // Half and half makes a room if it is all there is, and otherwise a solid.
    const bool is_tie = std::abs(lead) < 1e-4 * components.area(component);
    const bool first_wins = is_tie ? (volume <= 0) == (components.size() == 1) : lead >= 0;
    for (const std::uint32_t face : faces) {
      minority[face] =
          static_cast<std::uint8_t>((front_of(face) == front_of(faces[0])) != first_wins);
    }
    if (is_closed) {
      closures[component] = (volume > 0) == first_wins ? Closure::outward : Closure::inward;
    }
  }
}

}  // namespace rayface::checking
