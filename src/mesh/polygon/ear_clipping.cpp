// An ear is a convex corner whose triangle the rest of the outline stays out of, so it can be cut
// off. Cutting the shortest diagonal first keeps triangles compact and each search local.

#include "mesh/polygon/ear_clipping.hpp"

#include <cmath>
#include <optional>
#include <queue>
#include <tuple>
#include <utility>

#include "mesh/polygon/corner_tree.hpp"

namespace rayface::polygon {
namespace {

/// A corner that turns by less than this may be a straight edge and the rounding of a file.
constexpr double kStraightTangent = 1e-4;
/// Keeps a tangled outline from taking quadratic time. Combs, spirals and stars need far fewer.
constexpr std::uint64_t kMaxStepsPerCorner = 4000;
constexpr std::uint32_t kNone = ~std::uint32_t{0};

/// Corners are cut in this order.
enum class Rank {
  empty,  ///< A repeated vertex, or the tip of a spike without width.
  ear,
  sliver,  ///< An ear that is nearly straight. Cutting its neighbours first usually widens it.
  no_ear,  ///< Cut only when nothing else is left, as in an outline that crosses itself.
};

struct Candidate {
  Rank rank = Rank::no_ear;
  /// The squared length of an ear's diagonal, or else the area that a cut would get wrong.
  double cost = 0;
  std::uint32_t corner = 0;
  std::uint32_t version = 0;

  /// Puts the first to be cut on top of a priority queue.
  bool operator<(const Candidate& other) const {
    return std::tie(other.rank, other.cost, other.corner) < std::tie(rank, cost, corner);
  }
};

/// Whether an outline turns left at each corner and goes round once, unlike a star.
bool is_strictly_convex(std::span<const Point2> outline) {
  std::size_t lowest_corners = 0;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Point2& before = outline[i == 0 ? outline.size() - 1 : i - 1];
    const Point2& after = outline[i + 1 == outline.size() ? 0 : i + 1];
    if (turn(before, outline[i], after) <= 0) return false;
    if (outline[i] < before && outline[i] < after) ++lowest_corners;
  }
  return lowest_corners == 1;
}

class EarClipper {
 public:
  explicit EarClipper(std::span<const Point2> outline) : outline_(outline), links_(outline.size()) {
    if (!is_strictly_convex(outline)) tree_.emplace(outline);
    const auto size = static_cast<std::uint32_t>(outline.size());
    for (std::uint32_t corner = 0; corner < size; ++corner) {
      links_[corner].previous = (corner + size - 1) % size;
      links_[corner].next = (corner + 1) % size;
    }
    for (std::uint32_t corner = 0; corner < size; ++corner) assess(corner);
  }

  Clipping clip() {
    Clipping result;
    result.corners.reserve(3 * (outline_.size() - 2));
    for (std::size_t remaining = outline_.size(); remaining > 2; --remaining) {
      const std::uint32_t corner = choose();
      result.corners.insert(result.corners.end(),
                            {links_[corner].previous, corner, links_[corner].next});
      cut(corner);
    }
    result.gave_up = out_of_steps();
    return result;
  }

 private:
  struct Link {
    std::uint32_t previous = 0, next = 0;
    /// Rises with each change, which outdates the corner's earlier candidates. kNone once cut.
    std::uint32_t version = 0;
    /// The corners that this one keeps from being ears.
    std::vector<std::uint32_t> blocked;
  };

  std::uint32_t choose() {
    while (true) {
      const Candidate best = candidates_.top();
      if (best.version != links_[best.corner].version) {
        candidates_.pop();
      } else if (best.rank == Rank::no_ear && !unblocked_.empty()) {
        for (const std::uint32_t corner : std::exchange(unblocked_, {})) assess(corner);
      } else {
        return best.corner;
      }
    }
  }

  void cut(std::uint32_t corner) {
    Link& link = links_[corner];
    link.version = kNone;
    links_[link.previous].next = link.next;
    links_[link.next].previous = link.previous;
    if (tree_) tree_->remove(corner);
    for (const std::uint32_t changed : {link.previous, corner, link.next}) {
      std::vector<std::uint32_t>& blocked = links_[changed].blocked;
      unblocked_.insert(unblocked_.end(), blocked.begin(), blocked.end());
      blocked.clear();
      assess(changed);
    }
  }

  void assess(std::uint32_t corner) {
    Link& link = links_[corner];
    if (link.version == kNone) return;
    const Triangle2 ear = {outline_[link.previous], outline_[corner], outline_[link.next]};
    const double area = turn(ear[0], ear[1], ear[2]);
    const double sharpness = arms_dot(ear[1], ear[0], ear[2]);
    Candidate candidate{.cost = std::abs(area), .corner = corner, .version = ++link.version};
    if (area == 0 && sharpness >= 0) {
      candidate.rank = Rank::empty;
    } else if (area > 0 && is_clear(corner, ear)) {
      candidate.rank = area < -kStraightTangent * sharpness ? Rank::sliver : Rank::ear;
      candidate.cost = arms_dot(ear[0], ear[2], ear[2]);
    }
    candidates_.push(candidate);
  }

  /// If something is in the way, the corner is noted there, to be tried again when that changes.
  bool is_clear(std::uint32_t corner, const Triangle2& ear) {
    if (!tree_ || out_of_steps()) return true;
    const auto blocker = tree_->find(ear, [&](std::uint32_t other) { return blocks(other, ear); });
    if (blocker) links_[*blocker].blocked.push_back(corner);
    return !blocker;
  }

  /// A corner on the rim of an ear, such as the twin at a bridge, is in the way only if one of its
  /// edges leads inside, or if it would be left in the middle of the new edge.
  [[nodiscard]] bool blocks(std::uint32_t corner, const Triangle2& ear) const {
    const auto sides_of = [&](std::uint32_t of) {
      const Point2& point = outline_[of];
      return std::array{turn(ear[0], ear[1], point), turn(ear[1], ear[2], point),
                        turn(ear[2], ear[0], point)};
    };
    const auto here = sides_of(corner);
    if (here[0] < 0 || here[1] < 0 || here[2] < 0) return false;
    if (here[0] > 0 && here[1] > 0) return true;
    const auto leads_inside = [&](std::uint32_t neighbour) {
      const auto there = sides_of(neighbour);
      const auto inside = [&](std::size_t side) { return here[side] > 0 || there[side] > 0; };
      return inside(0) && inside(1) && inside(2);
    };
    return leads_inside(links_[corner].previous) || leads_inside(links_[corner].next);
  }

  [[nodiscard]] bool out_of_steps() const {
    return tree_ && tree_->steps() > kMaxStepsPerCorner * outline_.size();
  }

  std::span<const Point2> outline_;
  /// Empty for a convex outline, in which nothing can be in the way of an ear.
  std::optional<CornerTree> tree_;
  std::vector<Link> links_;
  std::priority_queue<Candidate> candidates_;
  /// Corners whose blocker has changed. They are tried again only when no other ear is left.
  std::vector<std::uint32_t> unblocked_;
};

}  // namespace

Clipping clip_ears(std::span<const Point2> outline) { return EarClipper(outline).clip(); }

}  // namespace rayface::polygon
