#include "mesh/patches/lines.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/math/hash.hpp"

namespace rayface::patches {
namespace {

/// Places on a line that are nearer than this are one place, reached with different roundings.
constexpr double kSamePlace = 1e-9;

}  // namespace

std::size_t Lines::HashEnds::operator()(const Ends& ends) const {
  std::uint64_t state = 0;
  for (const Point& end : ends) {
    for (const double x : end) state = hash(state, bit_cast<std::uint64_t>(x + 0.0));  // -0 is 0.
  }
  return state;
}

Lines::Ends Lines::ends_of(std::uint32_t start, std::uint32_t end) const {
  const auto [low, high] = std::minmax(vertices_[start], vertices_[end]);
  return {low, high};
}

Edge Lines::along(std::uint32_t line, std::uint32_t start) const {
  const bool forward = vertices_[lines_[line].start] == vertices_[start];
  return {start, line, forward ? 0.0 : 1.0, forward ? 1.0 : 0.0};
}

Edge Lines::shared(std::uint32_t start, std::uint32_t end) {
  const auto [found, is_new] = shared_.try_emplace(ends_of(start, end), lines_.size());
  return is_new ? draw(start, end) : along(found->second, start);
}

Edge Lines::find(std::uint32_t start, std::uint32_t end) const {
  const auto found = shared_.find(ends_of(start, end));
  return found == shared_.end() ? Edge{start} : along(found->second, start);
}

Edge Lines::draw(std::uint32_t start, std::uint32_t end) {
  lines_.push_back({start, end});
  return {start, static_cast<std::uint32_t>(lines_.size() - 1)};
}

Edge Lines::part(const Edge& edge, double from, double to) {
  const double place = std::lerp(edge.from, edge.to, from);
  return {from == 0 ? edge.start : vertex_at(lines_[edge.line], place), edge.line, place,
          std::lerp(edge.from, edge.to, to)};
}

std::uint32_t Lines::vertex_at(Line& line, double place) {
  if (place < kSamePlace) return line.start;
  if (place > 1 - kSamePlace) return line.end;
  const auto next = line.cuts.lower_bound(place - kSamePlace);
  if (next != line.cuts.end() && next->first <= place + kSamePlace) return next->second;

  const Vec3d start = position(line.start);
  vertices_.push_back(bit_cast<Point>(start + (position(line.end) - start) * place));
  return line.cuts.emplace_hint(next, place, vertices_.size() - 1)->second;
}

void Lines::append_corners(const Edge& edge, std::vector<std::uint32_t>& corners) const {
  corners.push_back(edge.start);
  if (edge.line == kNoLine) return;
  const auto first = static_cast<std::ptrdiff_t>(corners.size());
  const auto [low, high] = std::minmax(edge.from, edge.to);
  const auto& cuts = lines_[edge.line].cuts;
  for (auto cut = cuts.upper_bound(low + kSamePlace);
       cut != cuts.end() && cut->first < high - kSamePlace; ++cut) {
    corners.push_back(cut->second);
  }
  if (edge.from > edge.to) std::reverse(corners.begin() + first, corners.end());
}

}  // namespace rayface::patches
