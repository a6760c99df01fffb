#include "check/views.hpp"

#include <numeric>

namespace rayface::checking {

Views::Views(const Grouping& groups, std::span<const PathPair> pairs, const Flags& turned)
    : groups_(&groups), turned_(&turned), starts_(groups.size() + 1) {
  for (const PathPair& pair : pairs) {
    if (!pair.is_backed) ++starts_[groups.of_face[pair.face]];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  by_group_.resize(starts_.back());
  for (const PathPair& pair : pairs) {
    if (!pair.is_backed) by_group_[--starts_[groups.of_face[pair.face]]] = &pair;
  }
}

View Views::view(std::uint32_t group, bool back) const {
  constexpr double kGroundIsLarger = 4;
  View view{.paths = static_cast<std::uint32_t>(pairs_of(group).size())};
  const auto add_if = [&](bool is_so, double& share) { share += is_so ? 1.0 / view.paths : 0; };
  const auto group_of = [&](Side side) {
    return side == Side::none ? kNone : groups_->of_face[index_of(side)];
  };
  for (const PathPair* pair : pairs_of(group)) {
    const auto [first, second] = pair->from(back, *turned_);
    const std::uint32_t met = group_of(first);
    add_if(met == kNone, view.sky);
    add_if(met == group, view.itself);
    if (met == kNone || met == group) continue;

    const double size = groups_->area[met] / groups_->area[group];
    add_if(is_back(first), view.backs);
    add_if(is_front(first) && size < 1, view.contents);
    if (group_of(second) == group) continue;

    add_if(true, view.abroad);
    add_if(is_front(first) && (second == Side::none || is_front(second)), view.lit);
    add_if(is_front(first) && second == Side::none && size > kGroundIsLarger, view.ground);
  }
  return view;
}

}  // namespace rayface::checking
