#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "check/paths.hpp"
#include "check/topology.hpp"

namespace rayface::checking {

/// What one side of a group of faces sees, as shares of its paths.
struct View {
  std::uint32_t paths = 0;
  /// The first ray met nothing.
  double sky = 0;
  /// The first ray met the group itself.
  double itself = 0;
  /// Both rays met other groups or nothing. Only such a path tells what kind of space lies there.
  double abroad = 0;
  /// Of those, the first met a front and the second a front or nothing: there is radiation here.
  double lit = 0;
  /// Of those, the first met a much larger group and the second nothing: this is open ground.
  double ground = 0;
  /// The first ray met the front of a smaller group, as a room sees its furniture.
  double contents = 0;
  /// The first ray met the back of another group.
  double backs = 0;

  /// Whether a share of the paths is most of those that tell anything, and more than a few.
  [[nodiscard]] bool is_beyond_chance(double share) const {
    constexpr double kLeastShare = 0.05;
    constexpr double kLeastPaths = 3.5;
    return share > abroad / 2 && share > kLeastShare && share * paths > kLeastPaths;
  }
  [[nodiscard]] bool is_lit() const { return is_beyond_chance(lit); }
};

/// The views from groups of faces. They follow `turned`, which may change between calls.
class Views {
 public:
  /// It borrows all three.
  Views(const Grouping& groups, std::span<const PathPair> pairs, const Flags& turned);

  [[nodiscard]] const Grouping& groups() const { return *groups_; }
  [[nodiscard]] View front(std::uint32_t group) const { return view(group, false); }
  [[nodiscard]] View back(std::uint32_t group) const { return view(group, true); }

  /// The share of the paths from one side for which `is_counted(path)`.
  template <class Predicate>
  [[nodiscard]] double share(std::uint32_t group, bool back, const Predicate& is_counted) const {
    double count = 0;
    for (const PathPair* pair : pairs_of(group))
      count += is_counted(pair->from(back, *turned_)) ? 1 : 0;
    return count > 0 ? count / pairs_of(group).size() : 0;
  }

 private:
  [[nodiscard]] View view(std::uint32_t group, bool back) const;
  [[nodiscard]] std::span<const PathPair* const> pairs_of(std::uint32_t group) const {
    return std::span(by_group_).subspan(starts_[group], starts_[group + 1] - starts_[group]);
  }

  const Grouping* groups_;
  const Flags* turned_;
  std::vector<std::uint32_t> starts_;
  std::vector<const PathPair*> by_group_;
};

}  // namespace rayface::checking
