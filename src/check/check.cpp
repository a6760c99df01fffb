#include "rayface/check.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "backend/host_executor.hpp"
#include "backend/threads.hpp"
#include "check/findings.hpp"
#include "check/inspection.hpp"
#include "check/layers.hpp"
#include "check/leaks.hpp"
#include "check/visibility.hpp"
#include "query/face_range.hpp"

namespace rayface {
namespace {

using namespace checking;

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
  return highest - lowest > std::max(kBentShare * size, epsilon_near(base));
}

bool differ_in_name(const Mesh& mesh, std::uint32_t a, std::uint32_t b) {
  return std::ranges::any_of(
      std::array{&mesh.objects, &mesh.groups, &mesh.materials}, [&](const Labels* labels) {
        return !labels->of_face.empty() && labels->of_face[a] != labels->of_face[b];
      });
}

/// All that is known of a scene once its rays are traced.
struct Evidence {
  const Turns& turns;
  std::vector<Layering> layers;
  Leaks leaks;
  Visibility visibility;
};

bool has_flaw(const Evidence& evidence, Flaw flaw, std::uint32_t face) {
  const auto& [turns, layers, leaks, visibility] = evidence;
  const Model& model = turns.last().model;
  const Shell& shell = turns.last().orientation.shell;
  const bool is_turned = turns.has(face) && model.area(face) > 0;
  const auto is_inset = [&, &layer = layers[face]] {
    // Two faces of one size are the same surface twice, whatever their names.
    return layer.lies_wholly && differ_in_name(model.mesh(), face, layer.lies_on) &&
           model.area(face) < 0.99 * model.area(layer.lies_on);
  };
  switch (flaw) {
    case Flaw::inside_out:
      return is_turned && turns.is_wall(face);
    case Flaw::reversed:
      return is_turned && !turns.is_wall(face);
    case Flaw::hole:
      return leaks.faces[face] != 0 && leaks.share < kWideOpen;
    case Flaw::duplicate:
      return model.original(face) != face && model.area(model.original(face)) > 0;
    case Flaw::overlapping:
      return layers[face].lies_on != kNone && !is_inset();
    case Flaw::thin_sheet:
      return visibility.thin_sheets[face] != 0;
    case Flaw::hidden:
      return visibility.hidden[face] != 0;
    case Flaw::bent:
      return is_bent(model, face);
    case Flaw::no_area:
      return model.area(model.original(face)) == 0;
    case Flaw::outward:
      return !shell.is_room && !shell.faces.empty() && shell.faces[face] != 0 && !is_turned;
    case Flaw::opening:
      return leaks.faces[face] != 0 && leaks.share >= kWideOpen;
    case Flaw::inset:
      return is_inset();
  }
  return false;
}

bool matters_with_two_sides(Flaw flaw) {
  return flaw != Flaw::inside_out && flaw != Flaw::reversed && flaw != Flaw::thin_sheet &&
         flaw != Flaw::outward;
}

Finding make_finding(const Evidence& evidence, Flaw flaw) {
  const Model& model = evidence.turns.last().model;
  Finding finding = collect(model.scene(), flaw,
                            [&](std::uint32_t face) { return has_flaw(evidence, flaw, face); });
  if (flaw == Flaw::hole || flaw == Flaw::opening) finding.share = evidence.leaks.share;
  for (const std::uint32_t face : finding.faces) {
    if (flaw == Flaw::duplicate) finding.others.push_back(model.original(face));
    if (flaw == Flaw::overlapping || flaw == Flaw::inset) {
      finding.others.push_back(evidence.layers[face].lies_on);
    }
  }
  return finding;
}

Evidence gather_evidence(const Turns& turns, std::uint64_t seed, const Counts& counts) {
  const auto& [model, prober, topology, pairs, orientation] = turns.last();
  Evidence evidence{turns,
                    find_layers(model, prober, seed),
                    find_leaks(model, topology, pairs, orientation.turned, prober),
                    {}};
  evidence.visibility = judge_visibility(model, topology.components, pairs, orientation.turned,
                                         evidence.layers, counts);
  return evidence;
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

  const Turns turns(scene, options.seed, options.recheck && !options.two_sided, tally);
  const Counts counts = count(turns.last().model.scene(),
                              {.rays = rays,
                               .seed = options.seed,
                               .two_sided = true,
                               .progress = [&](std::uint64_t done, std::uint64_t) { tell(done); }});
  tally(std::reduce(counts.rays.begin(), counts.rays.end()), counts.launch_stats);
  const Evidence evidence = gather_evidence(turns, options.seed, counts);

  report.findings.resize(kFlawCount);
  parallel_for(report.findings.size(), [&](std::size_t flaw) {
    report.findings[flaw] = make_finding(evidence, static_cast<Flaw>(flaw));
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
