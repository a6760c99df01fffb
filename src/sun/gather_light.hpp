// The `sun` query, for either back end.
#pragma once

#include <algorithm>

#include "exec/reserve.hpp"
#include "exec/transfer.hpp"
#include "sampling/sample_table.hpp"
#include "scene/prepared.hpp"
#include "sun/back_ends.hpp"
#include "sun/job.hpp"
#include "sun/rows.hpp"

namespace rayface {

/// A step that turns one of the sums for each row and direction into a mean.
struct DirectionMeans {
  using Member = std::uint64_t DirectionSums::*;

  const DirectionSums* cells;
  Member sum;
  double whole;
  float* means;

  RF_INLINE void operator()(std::size_t i) const {
    means[i] = static_cast<float>(static_cast<double>(cells[i].*sum) / whole);
  }
};

template <class Shooter>
class LightGatherer {
 public:
  LightGatherer(Shooter& shooter, const PreparedScene& scene, const SunJob& job)
      : shooter_(shooter), scene_(scene), job_(job), faces_(upload(shooter, job.faces)) {}

  void gather_sun(Sunlight& light) {
    const auto suns = upload(shooter_, job_.suns);
    const std::uint64_t width = job_.options.per_direction ? job_.directions : 0;
    const double full_cosine = FixedPoint(1, job_.rays).encode(1);
    reserve_paged_in(light.sunlit_by_direction, job_.rows() * width);
    reserve_paged_in(light.exposure_by_direction, job_.rows() * width);

    const auto trace = [&](const Volley& volley, const VolleyProgress& progress) {
      const auto rows = zeros<SunSums>(shooter_, volley.emitters);
      const auto cells = zeros<DirectionSums>(shooter_, volley.emitters * width);
      const SunTally tally{rows.data(), width > 0 ? cells.data() : nullptr, width,
                           static_cast<float>(full_cosine)};
      const SunVolley to_suns{volley, suns.data(), static_cast<std::uint32_t>(suns.size())};
      if (suns.size() > 0) trace_sun(shooter_, to_suns, scene_.method, tally, progress);
      append_sun_rows(job_, download(shooter_, rows), light);
      append_means(cells, &DirectionSums::lit, 1, light.sunlit_by_direction);
      append_means(cells, &DirectionSums::cosines, full_cosine, light.exposure_by_direction);
    };
    in_batches(job_.rays, job_.suns.size(), 1 + width, trace);
  }

  void gather_sky(Sunlight& light) {
    const auto sky = shooter_.share(std::span(&job_.sky, 1));
    SkyTally tally{nullptr, job_.up, job_.options.sky_patches ? sky.data() : nullptr, {}, {}};
    reserve_paged_in(light.sky_patches, job_.options.sky_patches ? job_.rows() * kSkyPatches : 0);

    const auto trace = [&](const Volley& volley, const VolleyProgress& progress) {
      const auto counts = zeros<std::uint64_t>(shooter_, volley.emitters * tally.bins());
      tally = {counts.data(), tally.up, tally.sky, volley.scene.faces, volley.samples};
      trace_sky(shooter_, volley, scene_.method, tally, progress);
      append_sky_rows(job_, download(shooter_, counts), tally.bins(), light);
    };
    in_batches(job_.options.sky_rays, 1, tally.bins(), trace);
  }

 private:
  /// A ray adds at most `full` to the sum.
  void append_means(const Buffer<DirectionSums>& cells, std::uint64_t DirectionSums::*sum,
                    double full, std::vector<float>& column) {
    const auto means = shooter_.template allocate<float>(cells.size());
    const double whole = full * static_cast<double>(job_.rays);
    shooter_.for_each("mean sunlight", cells.size(),
                      DirectionMeans{cells.data(), sum, whole, means.data()});
    column.resize(column.size() + means.size());
    shooter_.copy(means.data(), means.size(), column.data() + column.size() - means.size());
  }

  /// Calls `trace(volley, progress)` for each batch of rows, which shoot `rays` rays `times` over
  /// and take `width` counters each. Batches keep the counters' memory small.
  template <class Trace>
  void in_batches(std::uint64_t rays, std::uint64_t times, std::uint64_t width, Trace trace) {
    constexpr std::uint64_t kCounters = 1U << 21;
    const SunOptions& options = job_.options;
    const auto samples = upload(shooter_, make_sample_table(rays, options.seed));
    const std::uint64_t height = std::max<std::uint64_t>(kCounters / width, 1);
    const std::uint64_t total = job_.rows() * (job_.rays * job_.suns.size() + options.sky_rays);
    for (std::uint64_t first = 0; first < job_.rows(); first += height) {
      const Volley volley{.scene = scene_.view(),
                          .samples = {samples.data(), rays, hash(options.seed, 0)},
                          .order = faces_.data(),
                          .two_sided = options.two_sided,
                          .first_emitter = first,
                          .emitters = std::min(height, job_.rows() - first),
                          .first_ray = 0,
                          .rays = rays};
      const std::uint64_t size = volley.emitters * rays * times;
      trace(volley, [&](double share) {
        const auto part = static_cast<std::uint64_t>(share * static_cast<double>(size));
        if (options.progress) options.progress(done_ + part, total);
      });
      done_ += size;
    }
  }

  Shooter& shooter_;
  const PreparedScene& scene_;
  const SunJob& job_;
  Buffer<std::uint32_t> faces_;
  std::uint64_t done_ = 0;
};

template <class Shooter>
Sunlight gather_light(Shooter& shooter, const PreparedScene& scene, const SunJob& job) {
  Sunlight light;
  light.two_sided = job.options.two_sided;
  light.daylight_hours = job.daylight_hours;
  LightGatherer gatherer(shooter, scene, job);
  gatherer.gather_sun(light);
  if (job.options.sky_rays > 0) gatherer.gather_sky(light);
  light.launch_stats = shooter.launch_stats();
  return light;
}

extern template Sunlight gather_light(CudaShooter&, const PreparedScene&, const SunJob&);

}  // namespace rayface
