#include "check/orientation.hpp"

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

namespace rayface::checking {
namespace {

/// Each group that is turned may make the case against its neighbours, but seldom for long.
constexpr int kMaxRounds = 32;

/// Turns the minority of each component, and returns the groups of faces that then agree. In an
/// open component, a piece stays if it may merely touch the rest: it lies against other faces, or
/// only its front is seen, like a house at the edge of its ground.
Grouping make_consistent(const Survey& survey, Flags& turned) {
  const Topology& topology = survey.topology();
  const Grouping& pieces = topology.pieces;
  Flags stays(pieces.size());
  HostExecutor().for_each("judge pieces", pieces.size(), [&](std::uint32_t piece) {
    const std::uint32_t face = pieces.faces(piece)[0];
    if (topology.minority[face] == 0 || topology.closure_of(face) != Closure::open) return;
    const double front = survey.view(pieces, piece, false, turned).fronts();
    const double back = survey.view(pieces, piece, true, turned).fronts();
    const auto is_covered = [&](std::uint32_t other) { return survey.model().is_covered(other); };
    stays[piece] = static_cast<std::uint8_t>((front >= View::kLeastPaths && front > 4 * back) ||
                                             std::ranges::any_of(pieces.faces(piece), is_covered));
  });
  for (std::uint32_t face = 0; face < turned.size(); ++face) {
    turned[face] = stays[pieces.of(face)] != 0 ? 0 : topology.minority[face];
  }
  return {survey.model(), [&](std::uint32_t face) {
            return stays[pieces.of(face)] != 0 ? 2 * pieces.of(face)
                                               : 2 * topology.components.of(face) + 1;
          }};
}

/// The group whose front is met by most rays from one side of `group`, or kNone.
std::uint32_t enclosing_group(const Survey& survey, const Grouping& groups, std::uint32_t group,
                              bool back, const Flags& turned) {
  std::vector<std::uint32_t> met;
  for (const std::uint32_t face : groups.faces(group)) {
    if (back && survey.model().is_covered(face)) continue;
    for (const PathPair& pair : survey.pairs(face)) {
      const Side side = pair.from(back, turned).first;
      met.push_back(is_front(side) ? groups.of(side) : kNone);
    }
  }
  if (met.empty()) return kNone;
  const auto median = met.begin() + std::ssize(met) / 2;
  std::ranges::nth_element(met, median);
  return 2 * std::ranges::count(met, *median) > std::ssize(met) ? *median : kNone;
}

/// The groups that are rooms, whatever lies behind them: they hold something, or a lamp is among
/// their faces.
Flags find_furnished(const Survey& survey, const Grouping& groups, const Flags& turned) {
  Flags furnished(groups.size());
  for (std::uint32_t group = 0; group < groups.size(); ++group) {
    const auto faces = groups.faces(group);
    const auto lamps =
        std::ranges::count_if(faces, [&](auto face) { return survey.model().emits(face); });
    if (lamps > 0 && lamps < std::ssize(faces)) furnished[group] = 1;
    for (const bool back : {false, true}) {
      const std::uint32_t room = enclosing_group(survey, groups, group, back, turned);
      if (room != kNone && groups.area(room) > groups.area(group)) furnished[room] = 1;
    }
  }
  return furnished;
}

/// The rules by which whole groups of faces are turned. Each gives the weight of its evidence
/// against a group, which is 0 without proof.
class GroupRules {
 public:
  using Rule = double (GroupRules::*)(std::uint32_t group) const;

  /// It borrows all three. A closed component that points outward is a solid, and stays.
  GroupRules(const Survey& survey, const Grouping& groups, Flags& turned)
      : survey_(&survey),
        groups_(&groups),
        turned_(&turned),
        furnished_(find_furnished(survey, groups, turned)),
        settled_(groups.size()) {
    const Topology& topology = survey.topology();
    for (std::uint32_t face = 0; face < turned.size(); ++face) {
      if (survey.model().area(face) == 0) continue;
      const std::uint32_t group = groups.of(face);
      const Closure closure = topology.closure_of(face);
      const bool has_more =
          groups.area(group) > topology.components.area(topology.components.of(face));
      if (closure == Closure::outward || (closure == Closure::inward && has_more)) {
        settled_[group] = 1;
      }
    }
  }

  /// Turns the surest case first, and asks again before each, since turning one group may clear
  /// another. Returns those that it turned, which it will not turn again.
  std::vector<std::uint32_t> apply(Rule rule) {
    std::vector<double> weights(groups_->size());
    HostExecutor().for_each("judge groups", weights.size(), [&](std::uint32_t group) {
      if (settled_[group] == 0) weights[group] = (this->*rule)(group);
    });
    std::vector<std::uint32_t> cases;
    for (std::uint32_t group = 0; group < weights.size(); ++group) {
      if (weights[group] > 0) cases.push_back(group);
    }
    std::ranges::stable_sort(cases, {}, [&](std::uint32_t group) { return -weights[group]; });
    for (const std::uint32_t group : cases) {
      if ((this->*rule)(group) == 0) continue;
      turn(group);
      settled_[group] = 1;
    }
    std::erase_if(cases, [&](std::uint32_t group) { return settled_[group] == 0; });
    return cases;
  }

  /// Its back is seen, and its front is shut in with nothing but itself and backs.
  [[nodiscard]] double is_inverted_solid(std::uint32_t group) const {
    if (furnished_[group] != 0) return 0;
    const View back = view(group, true);
    if (!back.is_exposed()) return 0;
    return closure(group) == Closure::inward || is_sealed(view(group, false))
               ? back.fronts() / back.paths
               : 0;
  }

  /// Its back is outside, and its front looks into a solid whose other faces are outside too.
  [[nodiscard]] double faces_into_solid(std::uint32_t group) const {
    const View front = view(group, false);
    if (!is_sealed(front) || front.own_backs <= front.itself) return 0;
    const auto is_solid_outside = [&](const PathPair& pair) {
      const auto [first, second] = pair.from(false, *turned_);
      const Side side = ends_on_back(first) ? first : second;
      return ends_on_back(side) && has_escape(index_of(side));
    };
    const auto sees_solid = [&](std::uint32_t face) {
      return std::ranges::any_of(survey_->pairs(face), is_solid_outside);
    };
    return is_outside(view(group, true)) && std::ranges::any_of(groups_->faces(group), sees_solid)
               ? front.own_backs / front.paths
               : 0;
  }

  /// Its front is outside, and its back closes a space in which fronts face each other.
  [[nodiscard]] double faces_out_of_room(std::uint32_t group) const {
    const View back = view(group, true);
    // The share of escapes allows for a room with an open side.
    if (closure(group) != Closure::open || back.lit < View::kLeastPaths ||
        back.lit <= back.dark + back.itself || back.lit <= back.escaping * 0.75) {
      return 0;
    }
    const View front = view(group, false);
    return is_outside(front) && front.fronts() < back.lit / 10 ? back.lit / back.paths : 0;
  }

  /// Takes back the turn of a supposed wall if, with all else mended, it looks into a solid.
  void confirm_wall(std::uint32_t group) {
    const View front = view(group, false);
    if (front.dark > front.lit / 3) turn(group);
  }

 private:
  [[nodiscard]] static bool is_outside(const View& view) { return 2 * view.escaping > view.paths; }

  /// Some fronts are allowed for, as other faces of the solid may be reversed too.
  [[nodiscard]] static bool is_sealed(const View& view) {
    const double inside = view.itself + view.own_backs;
    const double elsewhere = view.lit + view.dark - view.own_backs;
    return inside >= View::kLeastPaths && view.escaping <= inside / 50 &&
           elsewhere <= view.own_backs / 4 + view.itself / 50;
  }

  /// Whether a ray from the face's front meets nothing.
  [[nodiscard]] bool has_escape(std::uint32_t face) const {
    return !survey_->model().is_covered(face) &&
           std::ranges::any_of(survey_->pairs(face), [&](const PathPair& pair) {
             return pair.from(false, *turned_).first == Side::none;
           });
  }

  [[nodiscard]] View view(std::uint32_t group, bool back) const {
    return survey_->view(*groups_, group, back, *turned_);
  }

  [[nodiscard]] Closure closure(std::uint32_t group) const {
    return survey_->topology().closure_of(groups_->faces(group)[0]);
  }

  void turn(std::uint32_t group) {
    for (const std::uint32_t face : groups_->faces(group)) (*turned_)[face] ^= 1U;
  }

  const Survey* survey_;
  const Grouping* groups_;
  Flags* turned_;
  Flags furnished_, settled_;
};

void turn_groups(const Survey& survey, const Grouping& consistent, Flags& turned) {
  GroupRules groups(survey, consistent, turned);
  GroupRules parts(survey, survey.topology().parts, turned);
  std::vector<std::uint32_t> walls;
  for (int round = 0; round < kMaxRounds; ++round) {
    const std::vector<std::uint32_t> more = groups.apply(&GroupRules::faces_out_of_room);
    walls.insert(walls.end(), more.begin(), more.end());
    if (!groups.apply(&GroupRules::is_inverted_solid).empty() || !more.empty()) continue;
    if (!groups.apply(&GroupRules::faces_into_solid).empty()) continue;
    // Faces that share no edges light each other's fronts if they are inside out as a whole.
    if (parts.apply(&GroupRules::is_inverted_solid).empty()) break;
  }
  for (const std::uint32_t wall : walls) groups.confirm_wall(wall);
}

}  // namespace

Orientation orient(const Survey& survey) {
  Flags turned(survey.model().face_count());
  const Grouping consistent = make_consistent(survey, turned);
  Shell shell = find_outward_shell(survey, turned);
  if (shell.contents == Shell::Contents::unclear) shell.faces.clear();
  for (std::size_t face = 0; face < shell.faces.size(); ++face) {
    if (shell.faces[face] != 0 || shell.contents == Shell::Contents::inverted_furniture) {
      turned[face] ^= 1U;
    }
  }
  // If all is turned, so are the closures that the rules go by.
  if (shell.contents != Shell::Contents::inverted_furniture) {
    turn_groups(survey, consistent, turned);
  }
  return {std::move(turned), std::move(shell.faces)};
}

}  // namespace rayface::checking
