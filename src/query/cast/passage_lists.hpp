// Finds all that the rays of a source pass through, in bounded memory.
#pragma once

#include "backend/transfer.hpp"
#include "backend/volleys.hpp"
#include "kernels/cast/jobs.hpp"
#include "scene/prepared.hpp"

namespace rayface {

/// The most rays in a part. On a card, a part lasts as long as its ray with the most crossings, so
/// parts are large if there is room.
template <class B>
std::uint64_t most_passage_rays(const B& backend, std::uint64_t rays) {
  constexpr std::uint64_t kUsual = B::kOnHost ? 1U << 16 : 1U << 20;
  constexpr std::uint64_t kAmpleBytes = 16'000'000'000;
  return !B::kOnHost && rays > kUsual && backend.memory_left() > kAmpleBytes ? 8 * kUsual : kUsual;
}

/// Calls `use(part of the source, PassageLists)` for consecutive parts of its `rays` rays.
template <class B, class Source, class Use>
void for_each_passage_list(B& backend, const PreparedScene& scene, const Source& source,
                           std::uint64_t rays, const ShareDone& progress, Use use) {
  const std::uint64_t most_rays = most_passage_rays(backend, rays);
  const std::uint64_t most_spare = 4 * most_rays * PassageLists::kShelf;
  std::uint64_t capacity = std::min(rays, most_rays);
  const auto lists = backend.template allocate<PassageLists::List>(capacity);
  const auto shelves = backend.template allocate<Passage>(capacity * PassageLists::kShelf);
  for (std::uint64_t done = 0; done < rays;) {
    const std::uint64_t size = std::min(capacity, rays - done);
    const auto report = [&](double /*share*/) {
      progress(static_cast<double>(done) / static_cast<double>(rays));
    };
    const auto spare_size = zeros<std::uint64_t>(backend, 1);
    AllHitsJob<Source> job{source.after(done),
                           {size, lists.data(), shelves.data(), spare_size.data(), nullptr}};
    backend.run_job(scene.view(), scene.method, size, job, report);

    const std::uint64_t wanted = read_back(backend, spare_size.data());
    if (wanted > most_spare && size > 1) {
      capacity = std::max<std::uint64_t>(size * most_spare / wanted / 2, 1);
      continue;
    }
    const auto spare = backend.template allocate<Passage>(wanted);
    job.into.spare = spare.data();
    if (wanted > 0) backend.run_job(scene.view(), scene.method, size, job, report);
    use(job.rays, job.into);
    done += size;
  }
  progress(1);
}

}  // namespace rayface
