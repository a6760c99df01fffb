// The `count` query, for either back end.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "backend/backend.hpp"
#include "backend/host_executor.hpp"
#include "backend/threads.hpp"
#include "kernels/tally/count_tally.hpp"
#include "query/cast/crossing_lists.hpp"
#include "query/face_range.hpp"
#include "query/sample_table.hpp"
#include "rayface/count.hpp"
#include "scene/prepared.hpp"

namespace rayface {

/// The faces of a range, out of `count`, as they come in `order` or, if that is null, in the file.
template <Executor E>
Buffer<std::uint32_t> choose_faces(E& executor, const std::uint32_t* order, std::size_t count,
                                   const FaceRange& range) {
  const auto places = executor.template allocate<std::uint32_t>(count + 1);
  std::uint32_t* const place = places.data();
  executor.for_each("mark faces", count, [=] RF_SHARED(std::uint32_t i) {
    place[i] = has(range, order != nullptr ? order[i] : i) ? 1 : 0;
  });
  auto chosen = executor.template allocate<std::uint32_t>(sizes_to_starts(executor, place, count));
  std::uint32_t* const faces = chosen.data();
  executor.for_each("choose faces", count, [=] RF_SHARED(std::uint32_t i) {
    if (place[i] != place[i + 1]) faces[place[i]] = order != nullptr ? order[i] : i;
  });
  return chosen;
}

/// Traces a ray batch in pieces, and hands the table of each piece to `per_ray`.
template <TracingBackend B, class Shoot>
void shoot_in_pieces(B& backend, const RayBatch& whole, CountTally tally,
                     const CountOptions& options, Shoot shoot) {
  constexpr std::uint64_t kPieceRays = 1U << 22;
  const std::uint64_t height = std::clamp<std::uint64_t>(kPieceRays / whole.rays, 1, whole.rows);
  std::vector<std::int32_t> on_host(height * std::min(whole.rays, kPieceRays));
  const auto table = backend.template allocate<std::int32_t>(on_host.size());
  tally.table = table.data();

  RayBatch piece = whole;
  for (piece.first_row = 0; piece.first_row < whole.rows; piece.first_row += height) {
    piece.rows = std::min(height, whole.rows - piece.first_row);
    for (piece.first_ray = 0; piece.first_ray < whole.rays; piece.first_ray += kPieceRays) {
      tally.table_width = piece.rays = std::min(kPieceRays, whole.rays - piece.first_ray);
      const std::size_t size = piece.rows * piece.rays;
      fill(backend, table.data(), size, kNotShot);
      shoot(piece, tally);
      backend.copy(table.data(), size, on_host.data());
      options.per_ray({on_host.data(), size});
    }
  }
}

/// Fills the columns that need no counter.
void complete_counts(Counts& counts, std::span<const double> areas, const CountOptions& options);

/// Adds counters, which are at most `most`, to columns on the host. They travel in 32-bit halves,
/// and the upper ones only if they can be more than 0, which halves the time of the copy.
template <TracingBackend B>
void download_counters(B& backend, const Buffer<std::uint64_t>& counters, std::uint64_t most,
                       std::span<std::uint32_t> on_host,
                       std::span<std::vector<std::uint64_t>* const> columns) {
  const auto halves = backend.template allocate<std::uint32_t>(counters.size());
  std::uint32_t* const half = halves.data();
  const std::uint64_t* const counter = counters.data();
  const std::size_t rows = counters.size() / columns.size();
  for (int shift = 0; shift < 64 && most >> shift != 0; shift += 32) {
    backend.for_each("halve counters", counters.size(), [=] RF_SHARED(std::size_t i) {
      half[i] = static_cast<std::uint32_t>(counter[i] >> shift);
    });
    backend.copy(half, halves.size(), on_host.data());
    HostExecutor().for_each("join counters", rows, [&](std::size_t row) {
      for (std::size_t i = 0; i < columns.size(); ++i) {
        (*columns[i])[row] |= std::uint64_t{on_host[i * rows + row]} << shift;
      }
    });
  }
}

/// Throws unless the six columns fit on the host, and `counted` of them on the back end too.
template <TracingBackend B>
void require_memory_to_count(const B& backend, std::uint64_t rows, std::uint64_t counted) {
  const std::string job = "a count of " + std::to_string(rows) + " surfaces";
  const std::uint64_t on_host =
      rows * (6 * sizeof(std::uint64_t) + counted * sizeof(std::uint32_t));
  const std::uint64_t on_backend = rows * counted * (8 + 4);
  require_host_memory(on_host + (B::kOnHost ? on_backend : 0), job, kTooLargeForHost);
  if constexpr (!B::kOnHost) backend.require_memory(on_backend, job, kTooLargeForCard);
}

template <class B>
Counts count_hits(B& backend, const PreparedScene& scene, const CountOptions& options) {
  const std::size_t rows = scene.areas.size() * (options.two_sided ? 2 : 1);
  Counts counts;
  counts.two_sided = options.two_sided;
  // The first four or five have counters, in this order. Getting their pages takes as long as many
  // rays.
  const std::array columns{&counts.hit_back,      &counts.escaped,   &counts.received_front,
                           &counts.received_back, &counts.hit_front, &counts.rays};
  const bool through = options.hits == HitMode::all;
  const std::size_t counted = through ? 5 : 4;
  require_memory_to_count(backend, rows, counted);
  std::vector<std::uint32_t> halves;
  TaskGroup allocation;
  allocation.run([&] { halves.resize(counted * rows); });
  for (auto* column : columns) allocation.run([=] { column->resize(rows); });

  const std::vector<Sample> sample_table = make_sample_table(options.rays, options.seed);
  const auto samples = backend.share(std::span<const Sample>(sample_table));
  const auto counters = backend.template allocate<std::uint64_t>(counted * rows);
  const auto counter = [&](std::size_t column) { return counters.data() + column * rows; };
  fill(backend, counters.data(), counters.size(), std::uint64_t{0});

  const CountTally tally{.hit_back = counter(0),
                         .escaped = counter(1),
                         .received_front = counter(2),
                         .received_back = counter(3),
                         .two_sided = options.two_sided,
                         .table = nullptr,
                         .table_width = 0};
  RayBatch whole{.scene = scene.view(),
                 .emitters = scene.emitters.view(),
                 .samples = {samples.data(), options.rays, hash(options.seed, 0)},
                 .order = options.per_ray ? nullptr : scene.order.data(),
                 .two_sided = options.two_sided,
                 .first_row = 0,
                 .rows = rows,
                 .first_ray = 0,
                 .rays = options.rays};
  Buffer<std::uint32_t> part;
  if (!has_all(options.faces, scene.areas.size())) {
    part = choose_faces(backend, whole.order, scene.areas.size(), options.faces);
    whole.order = part.data();
    whole.rows = part.size() * (options.two_sided ? 2 : 1);
  }
  std::uint64_t done = 0;
  const auto shoot = [&](const RayBatch& batch, const CountTally& into) {
    const std::uint64_t size = batch.rows * batch.rays;
    const auto report = [&](double share) {
      const auto traced = static_cast<std::uint64_t>(share * static_cast<double>(size));
      if (options.progress) options.progress(done + traced, whole.rows * whole.rays);
    };
    if (through) {
      shoot_through(backend, scene, batch, into, counter(4), report);
    } else {
      backend.shoot(batch, scene.method, into, report);
    }
    done += size;
  };
  if (whole.rows > 0) {
    options.per_ray ? shoot_in_pieces(backend, whole, tally, options, shoot) : shoot(whole, tally);
  }

  allocation.wait();
  download_counters(backend, counters, through ? ~std::uint64_t{0} : rows * options.rays, halves,
                    std::span(columns).first(counted));
  complete_counts(counts, scene.areas, options);
  counts.launch_stats = backend.launch_stats();
  return counts;
}

extern template Counts count_hits(CudaBackend&, const PreparedScene&, const CountOptions&);

}  // namespace rayface
