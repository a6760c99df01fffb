#include "check/orientation.hpp"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "backend/host_executor.hpp"
#include "check/views.hpp"

namespace rayface::checking {
namespace {

/// Each group that is turned may make the case against its neighbours, but seldom for long.
constexpr int kMaxRounds = 32;

/// How sure it is that a group points the wrong way: 0 unless it is.
using Rule = std::function<double(std::uint32_t group)>;

/// Turns whole groups of faces.
class Turner {
 public:
  Turner(const Grouping& groups, std::span<const PathPair> pairs, Flags& turned)
      : views(groups, pairs, turned),
        turned_(&turned),
        first_face_(groups.size(), kNone),
        next_face_(turned.size()) {
    for (std::uint32_t face = 0; face < turned.size(); ++face) {
      next_face_[face] = std::exchange(first_face_[groups.of_face[face]], face);
    }
  }

  /// Turns the surest case first, and asks again before each, since turning one group may clear
  /// another. Says whether it turned any.
  bool apply(const Rule& rule) {
    std::vector<double> sureness(first_face_.size());
    HostExecutor().for_each("judge groups", sureness.size(),
                            [&](std::uint32_t group) { sureness[group] = rule(group); });
    std::vector<std::pair<double, std::uint32_t>> cases;
    for (std::uint32_t group = 0; group < sureness.size(); ++group) {
      if (sureness[group] > 0) cases.emplace_back(-sureness[group], group);
    }
    std::ranges::sort(cases);
    for (const auto& [rank, group] : cases) {
      if (rule(group) == 0) continue;
      for (auto face = first_face_[group]; face != kNone; face = next_face_[face]) {
        (*turned_)[face] ^= 1U;
      }
    }
    return !cases.empty();
  }

  const Views views;

 private:
  Flags* turned_;
  /// A linked list of each group's faces.
  std::vector<std::uint32_t> first_face_, next_face_;
};

/// The radiation is behind the group, and its front sees next to none.
Rule is_lit_from_behind(const Views& views) {
  return [&views](std::uint32_t group) {
    const View back = views.back(group);
    if (!back.is_lit()) return 0.0;
    const View front = views.front(group);
    const bool is_canopy = back.ground > back.lit / 2 && front.sky > 0.5;
    const bool is_furnished_room = front.contents > 0.02 && front.itself > 0.5;
    return front.lit < back.lit / 10 && !is_canopy && !is_furnished_room ? back.lit : 0;
  };
}

/// The group's back is outside, and its front looks into a solid whose other faces are outside too.
Rule faces_into_a_solid(const Views& views) {
  std::vector<double> sky(views.groups().size());
  HostExecutor().for_each("see the sky", sky.size(),
                          [&](std::uint32_t group) { sky[group] = views.front(group).sky; });
  return [&views, sky = std::move(sky)](std::uint32_t group) {
    if (sky[group] > 0.1) return 0.0;
    const View front = views.front(group);
    if (front.lit >= front.abroad / 10 || views.back(group).sky < 0.5) return 0.0;
    const auto is_inner_side = [&](Side side) {
      return side != Side::none && is_back(side) &&
             sky[views.groups().of_face[index_of(side)]] > 0.25;
    };
    const double inside = views.share(group, false, [&](const Path& path) {
      return is_inner_side(path.first) || is_inner_side(path.second);
    });
    return front.is_beyond_chance(inside) ? inside : 0;
  };
}

/// About half of the component dissents, and the side that would be its back is the hollow one.
Rule is_split_and_convex(const Model& model, const Topology& topology, const Views& views) {
  std::vector<double> dissent(topology.components.size());
  for (std::uint32_t face = 0; face < model.face_count(); ++face) {
    dissent[topology.components.of_face[face]] += topology.dissenting[face] * model.area(face);
  }
  return [&, dissent = std::move(dissent)](std::uint32_t component) {
    if (dissent[component] <= 0.4 * topology.components.area[component]) return 0.0;
    return std::max(0.0, views.back(component).itself - views.front(component).itself);
  };
}

}  // namespace

Orientation orient(const Model& model, const Topology& topology, std::span<const PathPair> pairs) {
  Flags turned = topology.dissenting;
  Turner components(topology.components, pairs, turned);
  components.apply(is_split_and_convex(model, topology, components.views));

  Shell shell = find_outward_shell(model, topology.parts, components.views);
  if (shell.is_room) std::ranges::transform(turned, shell.faces, turned.begin(), std::bit_xor());

  Turner parts(topology.parts, pairs, turned);
  Turner pieces(topology.pieces, pairs, turned);
  for (int round = 0; round < kMaxRounds; ++round) {
    if (components.apply(is_lit_from_behind(components.views))) continue;
    // The components of an object that is inside out as a whole light each other's fronts.
    if (parts.apply(is_lit_from_behind(parts.views))) continue;
    if (components.apply(faces_into_a_solid(components.views))) continue;
    // Two things that merely touch along an edge need not agree.
    if (!pieces.apply(is_lit_from_behind(pieces.views))) break;
  }
  if (!shell.is_room) shell = {find_outward_shell(model, topology.parts, components.views).faces};
  return {std::move(turned), std::move(shell)};
}

}  // namespace rayface::checking
