#include "picture/choose_view.hpp"

#include <algorithm>

#include "kernels/math/hash.hpp"
#include "picture/view_score.hpp"

namespace rayface::picture {
namespace {

constexpr double kOutsideAngle = 35;
constexpr double kInsideAngle = 75;
/// What a view must show beyond the plain one from the front, in nats, to be taken in its place.
constexpr double kCutawayCost = 0.5;
constexpr double kInsideCost = 0.4;
constexpr double kOtherSideCost = 0.2;

struct Choice {
  Pose pose{};
  double score = -HUGE_VAL;
  bool cutaway = false;
};

/// To a thousandth of the subject or finer, so that it is short to print and to edit.
Point rounded(const Vec3d& point, const Subject& subject) {
  const double digits = std::ceil(3 - std::log10(subject.diagonal()));
  const double power = std::pow(10.0, std::abs(digits));
  Point result = as_point(point);
  for (double& x : result) {
    x = (digits > 0 ? std::round(x * power) / power : std::round(x / power) * power) + 0.0;
  }
  return result;
}

/// In degrees. An azimuth of 0 looks north, and a pitch above 0 looks down.
Vec3d gaze_towards(const Axes& axes, double azimuth, double pitch) {
  const Vec3d level =
      axes.north * std::cos(radians(azimuth)) - axes.east * std::sin(radians(azimuth));
  return level * std::cos(radians(pitch)) - axes.up * std::sin(radians(pitch));
}

/// The nearest pose from which the whole subject shows along `gaze`, with a narrow margin.
Pose framing(const ViewScorer& scorer, const Vec3d& gaze) {
  Pose pose{scorer.subject.centre(), gaze, kOutsideAngle};
  const Lens lens = scorer.lens(pose);
  const Vec3d centre = pose.position;
  double setback = 0;
  for (const auto& [axis, half] :
       {std::pair(lens.right, lens.half_width), std::pair(lens.down, lens.half_height)}) {
    // Two sides of the frustum are slid inward until they touch the subject.
    const double slope = 0.95 * half * lens.pixel;
    double one = -HUGE_VAL;
    double other = -HUGE_VAL;
    for (const Vec3d& point : scorer.subject.points) {
      one = max(one, dot(point - centre, axis - gaze * slope));
      other = max(other, dot(point - centre, -axis - gaze * slope));
    }
    pose.position = pose.position + axis * ((one - other) / 2);
    setback = max(setback, (one + other) / (2 * slope));
  }
  pose.position = pose.position - gaze * setback;
  return pose;
}

/// From above the four corners, and square on to the four sides.
std::vector<Pose> poses_outside(const ViewScorer& scorer) {
  std::vector<Pose> poses;
  for (const int side : {0, 90, 270, 180}) {
    for (const auto& [turn, pitch] : {std::pair(35, 30), {-35, 30}, {25, 52}, {0, 0}}) {
      poses.push_back(framing(scorer, gaze_towards(scorer.axes, side + turn, pitch)));
    }
  }
  return poses;
}

/// The same numbers from -1 to 1 on every machine.
double scatter(std::uint64_t trial, std::uint64_t part) {
  return static_cast<double>(hash(hash(0, trial), part) >> 11) * 0x1p-52 - 1;
}

/// A pose within the subject, at about the height of an eye in a room.
struct IndoorPose {
  /// From the subject's centre, where 1 is half its size.
  double east, north, up;
  double azimuth;

  [[nodiscard]] static IndoorPose at_random(std::uint64_t trial) {
    // Most rooms are best seen from near a wall, looking in.
    const auto outward = [&](int part) { return std::sin(1.25 * scatter(trial, part)); };
    const double east = outward(0);
    const double north = outward(1);
    const double inward = std::atan2(east, -north) / radians(1);
    return {east, north, 0.4 * scatter(trial, 2) - 0.1, inward + 25 * scatter(trial, 3)};
  }

  [[nodiscard]] IndoorPose nudged(std::uint64_t trial, double size) const {
    const auto moved = [&](double from, int part, double most) {
      return std::clamp(from + size * scatter(trial, part), -most, most);
    };
    return {moved(east, 0, 0.96), moved(north, 1, 0.96), moved(up, 2, 0.5),
            azimuth + 90 * size * scatter(trial, 3)};
  }

  [[nodiscard]] Pose pose(const ViewScorer& scorer) const {
    const Axes& axes = scorer.axes;
    const Vec3d place = axes.east * east + axes.north * north + axes.up * up;
    const Vec3d half = (scorer.subject.high - scorer.subject.low) * 0.5;
    const Vec3d offset{place.x * half.x, place.y * half.y, place.z * half.z};
    // Rounded before it is scored, lest rounding carry it through a wall.
    return {as_vector(rounded(scorer.subject.centre() + offset, scorer.subject)),
            gaze_towards(axes, azimuth, 8), kInsideAngle};
  }
};

Choice best_outside(const ViewScorer& scorer, std::span<const Pose> poses, bool cutaway) {
  const std::vector<ViewScore> scores = scorer(poses, cutaway);
  Choice best{.pose = poses[0], .cutaway = cutaway};
  for (std::size_t i = 0; i < poses.size(); ++i) {
    const bool from_front = dot(poses[i].gaze, scorer.axes.north) > 0.5;
    // Of a detailed wall, a cutaway leaves mouldings that hang in the air.
    const double debris = std::clamp(scores[i].detail - 1.5, 0.2, 1.6);
    const double cost = (cutaway ? kCutawayCost * debris : 0) + (from_front ? 0 : kOtherSideCost);
    const double score = scores[i].information + 0.7 * std::log(scores[i].fill) - cost;
    if (score > best.score) best = {poses[i], score, cutaway};
  }
  return best;
}

bool is_indoors(const ViewScorer& scorer, const Vec3d& position) {
  const Pose looking_up{position, scorer.axes.up, 130};
  return scorer({&looking_up, 1}, false).front().fill > 0.5;
}

/// Tries poses all over the subject, and then ever nearer to the best so far.
Choice best_inside(const ViewScorer& scorer, double score_to_beat) {
  Choice best;
  IndoorPose best_indoor{};
  std::uint64_t trial = 0;
  for (const double nudge : {0.0, 0.3, 0.15, 0.08}) {
    std::vector<IndoorPose> candidates(nudge == 0 ? 64 : 16);
    std::vector<Pose> poses;
    for (IndoorPose& candidate : candidates) {
      candidate = nudge == 0 ? IndoorPose::at_random(trial++) : best_indoor.nudged(trial++, nudge);
      poses.push_back(candidate.pose(scorer));
    }
    const std::vector<ViewScore> scores = scorer(poses, false);
    for (std::size_t i = 0; i < poses.size(); ++i) {
      const double score = scores[i].information + 4 * std::log(scores[i].fill) - kInsideCost;
      if (score <= best.score) continue;
      best = {poses[i], score};
      best_indoor = candidates[i];
    }
    if (best.score < score_to_beat - 1) return {};
  }
  return is_indoors(scorer, best.pose.position) ? best : Choice{};
}

/// A picture may go by a weaker sign than a result: a room is low, and its furniture lies low in
/// it.
Up likely_up(const Mesh& mesh) {
  if (const std::optional<Up> guess = guess_up(mesh)) return *guess;
  Vec3d low = splat(HUGE_VAL);
  Vec3d high = -low;
  Vec3d sum{};
  for (const std::uint32_t vertex : mesh.corners) {
    const Vec3d point = as_vector(mesh.vertices[vertex]);
    low = lower(low, point);
    high = upper(high, point);
    sum = sum + point;
  }
  const Vec3d size = high - low;
  const Vec3d sag = (low + high) * 0.5 - sum * (1.0 / mesh.corners.size());
  const bool sags_along_z = sag.z > 0.01 * size.z && sag.z * size.y > sag.y * size.z;
  return size.z < size.y && sags_along_z ? Up::z : Up::y;
}

Choice best_view(const ViewScorer& scorer, bool cutaway) {
  const std::vector<Pose> outside = poses_outside(scorer);
  const Choice cut = best_outside(scorer, outside, true);
  if (cutaway) return cut;
  const Choice whole = best_outside(scorer, outside, false);
  const Choice inside = best_inside(scorer, max(whole.score, cut.score));
  const Choice& outer = cut.score > whole.score ? cut : whole;
  return inside.score > outer.score ? inside : outer;
}

}  // namespace

View choose_view(const Model& model, const Paint& paint, View view, double aspect) {
  if (!view.up) view.up = likely_up(model.scene().mesh());
  if (view.camera && view.camera->target) return view;

  const Axes axes(*view.up);
  const Subject subject(model, axes);
  if (view.camera) {
    // A camera in the very middle has to look somewhere.
    const Point middle = rounded(subject.centre(), subject);
    const Vec3d ahead = subject.centre() + axes.north * subject.diagonal();
    view.camera->target = middle == view.camera->position ? rounded(ahead, subject) : middle;
    return view;
  }

  const Choice choice = best_view({model, paint, subject, axes, aspect}, view.cutaway);
  const Pose& pose = choice.pose;
  const double depth =
      max(dot(subject.centre() - pose.position, pose.gaze), subject.diagonal() / 4);
  view.camera = {rounded(pose.position, subject),
                 rounded(pose.position + pose.gaze * depth, subject), pose.field_of_view};
  view.cutaway = choice.cutaway;
  return view;
}

}  // namespace rayface::picture
