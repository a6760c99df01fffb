// A view is good if its pixels are spread evenly over many different things: the viewpoint entropy
// of Vázquez and others (2001). The things here are places and planes rather than faces, so that it
// does not matter how finely the scene is meshed.
#include "picture/view_score.hpp"

#include <algorithm>

#include "backend/threads.hpp"
#include "kernels/math/hash.hpp"

namespace rayface::picture {
namespace {

constexpr std::size_t kSide = 32;
constexpr std::size_t kPixels = kSide * kSide;
/// The cells along the subject's diagonal, within each of which all is one place.
constexpr double kCells = 16;
/// In cells. What is nearer than this is in the way.
constexpr double kArmsLength = 3;

/// The offset keeps round coordinates away from the borders between bins.
std::uint64_t with_bin(std::uint64_t key, double coordinate) {
  return hash(key, static_cast<std::int64_t>(std::floor(coordinate + 0.4321)));
}

std::uint64_t bin_of(const Vec3d& vector) {
  return with_bin(with_bin(with_bin(0, vector.x), vector.y), vector.z);
}

double entropy(std::vector<std::uint64_t> keys) {
  std::ranges::sort(keys);
  double sum = 0;
  for (auto run = keys.begin(); run != keys.end();) {
    const auto end = std::upper_bound(run, keys.end(), *run);
    const double share = static_cast<double>(end - run) / static_cast<double>(keys.size());
    sum -= share * std::log(share);
    run = end;
  }
  return sum;
}

/// What the pixels of one thumbnail show.
class Thumbnail {
 public:
  explicit Thumbnail(const ViewScorer& scorer)
      : scorer_(&scorer),
        centre_(scorer.subject.centre()),
        per_cell_(kCells / scorer.subject.diagonal()) {}

  void add(Side side, const Vec3d& origin, const Vec3f& direction, double distance) {
    const Model& model = scorer_->model;
    const bool is_blank = scorer_->paint.is_blank(model.row(side));
    const bool is_unsolved = is_back(side) && !model.is_two_sided();
    const double clearance = min(distance * per_cell_ / kArmsLength, 1.0);
    worth_ += (is_blank ? 0.5 : 1) * (is_unsolved ? 0.25 : 1);
    clutter_ += std::pow(1 - clearance, 2);

    // All that lies beyond the subject is one place.
    const Subject& subject = scorer_->subject;
    const Vec3d point = origin + convert<double>(direction) * distance;
    const Vec3d in_cells = (upper(lower(point, subject.high), subject.low) - centre_) * per_cell_;
    const bool is_beyond = length((point - centre_) * per_cell_ - in_cells) > 1;
    places_.push_back(is_beyond ? 0 : bin_of(in_cells));

    const Vec3f& either_way = model.normal(side);
    const Vec3d normal = convert<double>(dot(either_way, direction) < 0 ? either_way : -either_way);
    planes_.push_back(
        hash(with_bin(bin_of(normal * 2), dot(normal, in_cells)), model.material(side)));
  }

  [[nodiscard]] ViewScore score() const {
    if (places_.empty()) return {};
    const auto filled = static_cast<double>(places_.size());
    const double merit = 2 * std::log(worth_ / filled) - 12 * clutter_ / filled;
    const double detail = entropy(planes_);
    return {entropy(places_) + detail + merit, filled / kPixels, detail};
  }

 private:
  const ViewScorer* scorer_;
  Vec3d centre_;
  double per_cell_;
  std::vector<std::uint64_t> places_, planes_;
  double worth_ = 0, clutter_ = 0;
};

}  // namespace

std::vector<ViewScore> ViewScorer::operator()(std::span<const Pose> poses, bool cutaway) const {
  std::vector<Vec3d> origins(poses.size() * kPixels);
  std::vector<Vec3f> directions(origins.size());
  parallel_for(poses.size(), [&](std::size_t pose) {
    const Lens through = lens(poses[pose]);
    for (std::size_t pixel = 0; pixel < kPixels; ++pixel) {
      const std::size_t y = pixel / kSide;
      origins[pose * kPixels + pixel] = poses[pose].position;
      directions[pose * kPixels + pixel] =
          through.direction((pixel % kSide + 0.5) / kSide * aspect, (y + 0.5) / kSide);
    }
  });
  const Hits hits =
      cast(model.scene(), {{&origins[0].x, origins.size()}, {&directions[0].x, directions.size()}},
           {.fronts_only = cutaway});

  std::vector<ViewScore> scores(poses.size());
  parallel_for(poses.size(), [&](std::size_t pose) {
    Thumbnail thumbnail(*this);
    for (std::size_t ray = pose * kPixels; ray < (pose + 1) * kPixels; ++ray) {
      const Side side = side_hit(hits, ray);
      if (side != Side::none)
        thumbnail.add(side, origins[ray], directions[ray], hits.distance[ray]);
    }
    scores[pose] = thumbnail.score();
  });
  return scores;
}

}  // namespace rayface::picture
