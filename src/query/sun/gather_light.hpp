// The `sun` query, for either back end.
#pragma once

#include <algorithm>

#include "backend/backend.hpp"
#include "backend/host_memory.hpp"
#include "backend/transfer.hpp"
#include "kernels/tally/sky_tally.hpp"
#include "query/sample_table.hpp"
#include "query/sun/job.hpp"
#include "scene/prepared.hpp"

namespace rayface {

// How each back end traces the rays.
void trace_sun(CpuBackend& backend, const SunBatch& batch, Method method, const SunTally& tally,
               const ShareDone& progress);
void trace_sun(CudaBackend& backend, const SunBatch& batch, Method method, const SunTally& tally,
               const ShareDone& progress);

void trace_sky(CpuBackend& backend, const RayBatch& batch, Method method, const SkyTally& tally,
               const ShareDone& progress);
void trace_sky(CudaBackend& backend, const RayBatch& batch, Method method, const SkyTally& tally,
               const ShareDone& progress);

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

template <TracingBackend B>
class LightGatherer {
 public:
  LightGatherer(B& backend, const PreparedScene& scene, const Emitters& open_parts,
                const SunJob& job)
      : backend_(backend),
        scene_(scene),
        open_parts_(open_parts),
        job_(job),
        faces_(upload(backend, job.faces)) {}

  void gather_sun(Sunlight& light) {
    const auto suns = upload(backend_, job_.suns);
    const std::uint64_t width = job_.options.per_direction ? job_.directions : 0;
    const double full_cosine = FixedPoint(1, job_.rays).encode(1);
    reserve_paged_in(light.sunlit_by_direction, job_.rows() * width);
    reserve_paged_in(light.exposure_by_direction, job_.rows() * width);

    const auto trace = [&](const RayBatch& batch, const ShareDone& progress) {
      const auto rows = zeros<SunSums>(backend_, batch.rows);
      const auto cells = zeros<DirectionSums>(backend_, batch.rows * width);
      const SunTally tally{rows.data(), width > 0 ? cells.data() : nullptr, width,
                           static_cast<float>(full_cosine)};
      const SunBatch to_suns{batch, suns.data(), static_cast<std::uint32_t>(suns.size())};
      if (suns.size() > 0) trace_sun(backend_, to_suns, scene_.method, tally, progress);
      append_sun_rows(job_, download(backend_, rows), light);
      append_means(cells, &DirectionSums::lit, 1, light.sunlit_by_direction);
      append_means(cells, &DirectionSums::cosines, full_cosine, light.exposure_by_direction);
    };
    in_batches(job_.rays, job_.suns.size(), 1 + width, trace);
  }

  void gather_sky(Sunlight& light) {
    const auto sky = backend_.share(std::span(&job_.sky, 1));
    SkyTally tally{nullptr, job_.up, job_.options.sky_patches ? sky.data() : nullptr};
    reserve_paged_in(light.sky_patches, job_.options.sky_patches ? job_.rows() * kSkyPatches : 0);

    const auto trace = [&](const RayBatch& batch, const ShareDone& progress) {
      const auto counts = zeros<std::uint64_t>(backend_, batch.rows * tally.bins());
      tally.counts = counts.data();
      trace_sky(backend_, batch, scene_.method, tally, progress);
      append_sky_rows(job_, download(backend_, counts), tally.bins(), light);
    };
    in_batches(job_.options.sky_rays, 1, tally.bins(), trace);
  }

 private:
  /// A ray adds at most `full` to the sum.
  void append_means(const Buffer<DirectionSums>& cells, std::uint64_t DirectionSums::*sum,
                    double full, std::vector<float>& column) {
    const auto means = backend_.template allocate<float>(cells.size());
    const double whole = full * static_cast<double>(job_.rays);
    backend_.for_each("mean sunlight", cells.size(),
                      DirectionMeans{cells.data(), sum, whole, means.data()});
    column.resize(column.size() + means.size());
    backend_.copy(means.data(), means.size(), column.data() + column.size() - means.size());
  }

  /// Calls `trace(ray batch, progress)` for each batch of rows, which shoot `rays` rays `times`
  /// over and take `width` counters each. Batches keep the counters' memory small.
  template <class Trace>
  void in_batches(std::uint64_t rays, std::uint64_t times, std::uint64_t width, Trace trace) {
    constexpr std::uint64_t kCounters = 1U << 21;
    const SunOptions& options = job_.options;
    const auto samples = upload(backend_, make_sample_table(rays, options.seed));
    const std::uint64_t height = std::max<std::uint64_t>(kCounters / width, 1);
    const std::uint64_t total = job_.rows() * (job_.rays * job_.suns.size() + options.sky_rays);
    for (std::uint64_t first = 0; first < job_.rows(); first += height) {
      const RayBatch batch{.scene = scene_.view(),
                           .emitters = open_parts_,
                           .samples = {samples.data(), rays, hash(options.seed, 0)},
                           .order = faces_.data(),
                           .two_sided = options.two_sided,
                           .first_row = first,
                           .rows = std::min(height, job_.rows() - first),
                           .first_ray = 0,
                           .rays = rays};
      const std::uint64_t size = batch.rows * rays * times;
      trace(batch, [&](double share) {
        const auto part = static_cast<std::uint64_t>(share * static_cast<double>(size));
        if (options.progress) options.progress(done_ + part, total);
      });
      done_ += size;
    }
  }

  B& backend_;
  const PreparedScene& scene_;
  Emitters open_parts_;
  const SunJob& job_;
  Buffer<std::uint32_t> faces_;
  std::uint64_t done_ = 0;
};

template <class B>
Sunlight gather_light(B& backend, const PreparedScene& scene, const Emitters& open_parts,
                      const SunJob& job) {
  Sunlight light;
  light.two_sided = job.options.two_sided;
  light.daylight_hours = job.daylight_hours;
  LightGatherer gatherer(backend, scene, open_parts, job);
  gatherer.gather_sun(light);
  if (job.options.sky_rays > 0) gatherer.gather_sky(light);
  light.launch_stats = backend.launch_stats();
  return light;
}

extern template Sunlight gather_light(CudaBackend&, const PreparedScene&, const Emitters&,
                                      const SunJob&);

}  // namespace rayface
