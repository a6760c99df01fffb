// Finds all that the rays of a source pass through, in bounded memory.
#pragma once

#include "exec/transfer.hpp"
#include "kernels/cast/jobs.hpp"
#include "query/volleys.hpp"
#include "scene/prepared.hpp"

namespace rayface {

/// Calls `use(part of the source, PassageLists)` for consecutive parts of its `rays` rays.
template <class Shooter, class Source, class Use>
void for_each_passage_list(Shooter& shooter, const PreparedScene& scene, const Source& source,
                           std::uint64_t rays, const VolleyProgress& progress, Use use) {
  constexpr std::uint64_t kMostRays = Shooter::kOnHost ? 1U << 16 : 1U << 20;
  constexpr std::uint64_t kMostSpare = 4 * kMostRays * PassageLists::kShelf;
  std::uint64_t capacity = std::min(rays, kMostRays);
  const auto lists = shooter.template allocate<PassageLists::List>(capacity);
  const auto shelves = shooter.template allocate<Passage>(capacity * PassageLists::kShelf);
  for (std::uint64_t done = 0; done < rays;) {
    const std::uint64_t size = std::min(capacity, rays - done);
    const auto report = [&](double /*share*/) {
      progress(static_cast<double>(done) / static_cast<double>(rays));
    };
    const auto spare_size = zeros<std::uint64_t>(shooter, 1);
    AllHitsJob<Source> job{source.after(done),
                           {size, lists.data(), shelves.data(), spare_size.data(), nullptr}};
    run_job(shooter, scene, size, job, report);

    const std::uint64_t wanted = read_back(shooter, spare_size.data());
    if (wanted > kMostSpare && size > 1) {
      capacity = std::max<std::uint64_t>(size * kMostSpare / wanted / 2, 1);
      continue;
    }
    const auto spare = shooter.template allocate<Passage>(wanted);
    job.into.spare = spare.data();
    if (wanted > 0) run_job(shooter, scene, size, job, report);
    use(job.rays, job.into);
    done += size;
  }
  progress(1);
}

}  // namespace rayface
