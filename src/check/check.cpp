#include "rayface/check.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "backend/threads.hpp"
#include "check/leaks.hpp"
#include "check/orientation.hpp"
#include "check/report.hpp"
#include "query/face_range.hpp"
#include "rayface/count.hpp"

namespace rayface {
namespace {

using namespace checking;

/// The scene with its reversed faces turned, in which all else is judged. Faces keep their numbers.
/// Turning a face changes what is buried and which coplanar face a ray meets, and so may make the
/// case against another.
class Mended {
 public:
  Mended(const Scene& scene, const CheckOptions& options, const RayTally& tally)
      : turned_(scene.mesh().face_count()), room_(turned_.size()) {
    constexpr int kMostCopies = 6;  // Real scenes hold after two or three.
    SceneOptions copy_options = scene.options();
    copy_options.backend = scene.backend();
    copy_options.expected_rays = 1;  // Most copies get only a few paths from each face.
    survey_.emplace(scene, options.seed, tally);
    for (int left = options.recheck && !options.two_sided ? kMostCopies : 1; left > 0; --left) {
      std::optional<Mesh> mesh = turn(orient(*survey_));
      if (!mesh) break;
      survey_.reset();
      survey_.emplace(copy_.emplace(std::move(*mesh), copy_options), options.seed, tally);
    }
  }

  [[nodiscard]] const Survey& survey() const { return *survey_; }
  [[nodiscard]] bool is_turned(std::uint32_t face) const { return turned_[face] != 0; }
  /// Whether a face is a wall of a room that was inside out.
  [[nodiscard]] bool is_of_room(std::uint32_t face) const { return room_[face] != 0; }

 private:
  /// The surveyed mesh with those faces turned, if there are any.
  std::optional<Mesh> turn(const Orientation& orientation) {
    const Model& model = survey_->model();
    std::optional<Mesh> mesh;
    for (std::uint32_t face = 0; face < turned_.size(); ++face) {
      // A duplicate follows its original, and so stays one.
      const std::uint32_t original = model.original(face);
      if (orientation.turned[original] == 0 || model.area(original) == 0) continue;
      turned_[face] ^= 1U;
      if (!orientation.room.empty()) room_[face] = orientation.room[original];
      if (!mesh) mesh = model.mesh();
      turn_round(
          std::span(mesh->corners).subspan(mesh->face_starts[face], mesh->face(face).size()));
    }
    return mesh;
  }

  std::optional<Scene> copy_;
  std::optional<Survey> survey_;
  Flags turned_, room_;
};

/// A face is bent if its corners spread along its normal by more than this share of its size.
constexpr double kBentShare = 0.003;

bool is_bent(const Model& model, std::uint32_t face) {
  const std::vector<std::uint32_t>& starts = model.mesh().face_starts;
  if (starts[face + 1] - starts[face] == 3 || model.area(face) == 0) return false;
  const Vec3d base = model.point(starts[face]);
  double lowest = 0;
  double highest = 0;
  double size = 0;
  for (std::uint32_t corner = starts[face]; corner < starts[face + 1]; ++corner) {
    const Vec3d offset = model.point(corner) - base;
    lowest = std::min(lowest, dot(offset, model.normal(face)));
    highest = std::max(highest, dot(offset, model.normal(face)));
    size = std::max(size, length(offset));
  }
  return highest - lowest > std::max(kBentShare * size, model.tolerance(base));
}

/// All that is known of a scene once its rays are traced.
class Evidence {
 public:
  /// It borrows both. The counts are two-sided.
  Evidence(const Mended& mended, const Counts& counts)
      : mended_(&mended),
        model_(&mended.survey().model()),
        counts_(&counts),
        leaks_(find_leaks(mended.survey())),
        is_open_(model_->face_count()),
        is_surface_bare_(model_->face_count()) {
    const Survey& survey = mended.survey();
    const Flags none(model_->face_count());
    shell_ = find_outward_shell(survey, none).faces;
    const Grouping& components = survey.topology().components;
    is_back_exposed_.resize(components.size());
    HostExecutor().for_each("look behind", components.size(), [&](std::uint32_t component) {
      if (survey.topology().closures[component] == Closure::outward) return;
      // A solid that others cut into has their fronts inside it, but from those one sees its back
      // again.
      const View back = survey.view(components, component, true, none);
      const double meeting_others = back.paths - back.itself - back.escaping + back.skylit;
      is_back_exposed_[component] =
          static_cast<std::uint8_t>(back.is_exposed() && back.fronts() > 0.6 * meeting_others);
    });
    const std::span<const double> open_areas = model_->scene().open_areas();
    for (std::uint32_t face = 0; face < open_areas.size(); ++face) {
      if (open_areas[face] > 0) is_open_[model_->original(face)] = 1;
      if (model_->bare_area(face, false) > 0) is_surface_bare_[model_->surface(face)] = 1;
    }
  }

  [[nodiscard]] Finding finding(Flaw flaw) const {
    Finding finding =
        collect(model_->scene(), flaw, [&](std::uint32_t face) { return has_flaw(face, flaw); });
    if (flaw == Flaw::hole || flaw == Flaw::opening) finding.share = leaks_.share;
    for (const std::uint32_t face : finding.faces) {
      if (flaw == Flaw::duplicate) finding.others.push_back(model_->original(face));
      if (flaw == Flaw::overlapping || flaw == Flaw::inset) finding.others.push_back(below(face));
    }
    return finding;
  }

 private:
  [[nodiscard]] std::uint32_t below(std::uint32_t face) const {
    return model_->contact(face).below;
  }

  [[nodiscard]] bool is_layer(std::uint32_t face) const {
    return below(face) != kNoFace && is_open_[face] != 0;
  }

  /// A layer that leaves nothing of the surface below is that surface twice, whatever its names.
  [[nodiscard]] bool is_inset(std::uint32_t face) const {
    if (!is_layer(face) || model_->bare_area(face, true) > 0) return false;
    const std::uint32_t lower = model_->surface(below(face));
    return lower != model_->surface(face) && is_surface_bare_[lower] != 0;
  }

  /// Paths tell whether radiation reaches the back of a component, and counts of which faces.
  [[nodiscard]] bool is_thin_sheet(std::uint32_t face) const {
    const std::uint32_t back = ordinal(side_of<Side>(face, true));
    return is_back_exposed_[mended_->survey().topology().components.of(face)] != 0 &&
           is_open_[face] != 0 && 10 * counts_->hit_front[back] > counts_->rays[back];
  }

  [[nodiscard]] bool has_flaw(std::uint32_t face, Flaw flaw) const {
    if (model_->area(face) == 0) {
      return flaw == (model_->area(model_->original(face)) > 0 ? Flaw::duplicate : Flaw::no_area);
    }
    switch (flaw) {
      case Flaw::inside_out:
        return mended_->is_turned(face) && mended_->is_of_room(face);
      case Flaw::reversed:
        return mended_->is_turned(face) && !mended_->is_of_room(face);
      case Flaw::hole:
        return leaks_.faces[face] != 0 && leaks_.share < kWideOpen;
      case Flaw::overlapping:
        return is_layer(face) && !is_inset(face);
      case Flaw::thin_sheet:
        return is_thin_sheet(face);
      case Flaw::hidden:
        return is_open_[face] == 0;
      case Flaw::bent:
        return is_bent(*model_, face);
      case Flaw::outward:
        return !shell_.empty() && shell_[face] != 0 && !mended_->is_turned(face);
      case Flaw::opening:
        return leaks_.faces[face] != 0 && leaks_.share >= kWideOpen;
      case Flaw::inset:
        return is_inset(face);
      case Flaw::duplicate:
      case Flaw::no_area:
        break;
    }
    return false;
  }

  const Mended* mended_;
  const Model* model_;
  const Counts* counts_;
  Leaks leaks_;
  Flags shell_, is_open_;
  /// For each surface, whether some of its front lies under no other face.
  Flags is_surface_bare_;
  /// For each component.
  Flags is_back_exposed_;
};

bool matters_with_two_sides(Flaw flaw) {
  return flaw != Flaw::inside_out && flaw != Flaw::reversed && flaw != Flaw::thin_sheet &&
         flaw != Flaw::outward;
}

CheckReport check_on_threads(const Scene& scene, const CheckOptions& options) {
  const std::uint64_t sides = 2 * scene.mesh().face_count();
  const std::uint64_t rays = std::clamp<std::uint64_t>((1 << 21) / sides, 32, 256);
  // The count is the first half of the progress. The probes are not known ahead, so they only call.
  std::uint64_t counted = 0;
  const auto tell = [&](std::uint64_t done) {
    counted = done;
    if (options.progress) options.progress(done, 2 * sides * rays);
  };
  CheckReport report;
  const auto tally = [&](std::uint64_t more_rays, const LaunchStats& launches) {
    report.rays += more_rays;
    add_launches(report.launch_stats, launches);
    tell(counted);
  };

  const Mended mended(scene, options, tally);
  const Counts counts = count(mended.survey().model().scene(),
                              {.rays = rays,
                               .seed = options.seed,
                               .two_sided = true,
                               .progress = [&](std::uint64_t done, std::uint64_t) { tell(done); }});
  tally(std::reduce(counts.rays.begin(), counts.rays.end()), counts.launch_stats);
  const Evidence evidence(mended, counts);

  report.findings.resize(kFlawCount);
  parallel_for(report.findings.size(), [&](std::size_t flaw) {
    report.findings[flaw] = evidence.finding(static_cast<Flaw>(flaw));
  });
  std::erase_if(report.findings, [&](const Finding& finding) {
    return finding.faces.empty() || (options.two_sided && !matters_with_two_sides(finding.flaw));
  });
  tell(2 * sides * rays);
  return report;
}

}  // namespace

CheckReport check(const Scene& scene, const CheckOptions& options) {
  return with_threads(scene.options().threads, [&] { return check_on_threads(scene, options); });
}

}  // namespace rayface
