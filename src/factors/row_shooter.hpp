#pragma once

#include <algorithm>
#include <numeric>

#include "exec/transfer.hpp"
#include "factors/batches.hpp"
#include "factors/compress_cells.hpp"
#include "factors/compress_keys.hpp"
#include "factors/interleaved_table.hpp"
#include "factors/stack.hpp"
#include "query/volleys.hpp"
#include "sampling/sample_table.hpp"
#include "scene/prepared.hpp"

namespace rayface::factors {

/// Shoots rounds of rays, and tallies each into a matrix of hits.
template <class Shooter>
class RowShooter {
 public:
  /// `capacity` is the size of a batch, as `for_each_batch` takes it.
  RowShooter(Shooter& shooter, const PreparedScene& scene, const Layout& layout,
             const ViewFactorOptions& options, std::size_t capacity)
      : shooter_(shooter),
        scene_(scene),
        layout_(layout),
        options_(options),
        capacity_(capacity),
        column_of_side_(shooter.share(std::span(layout.column_of_side))),
        received_back_(zeros<std::uint64_t>(shooter, scene.areas.size())) {}

  /// Shoots `rays[row]` rays from each row. They are independent of all earlier rounds.
  Matrix shoot(std::span<const std::uint64_t> rays) {
    planned_ = std::reduce(rays.begin(), rays.end(), done_);
    std::vector<Piece> pieces;
    for_each_batch(layout_, rays, hash(options_.seed, rounds_++), capacity_,
                   [&](const Batch& batch) {
                     pieces.push_back({upload(shooter_, batch.rows), tally(batch)});
                   });
    return stack(shooter_, std::move(pieces), layout_.size());
  }

  /// The rays of all rounds.
  [[nodiscard]] std::uint64_t rays() const { return done_; }
  /// As FactorTally has it. Call it once, last.
  [[nodiscard]] Buffer<std::uint64_t> take_received_back() { return std::move(received_back_); }

 private:
  /// A batch's emitters, and its keys or cells, in the executor's memory.
  struct Target {
    const Side* sides;
    const std::uint32_t* places;
    std::uint32_t* keys = nullptr;
    std::uint64_t* cells = nullptr;
  };

  Matrix tally(const Batch& batch) {
    const auto sides = shooter_.share(std::span(batch.sides));
    const auto places = shooter_.share(std::span(batch.places));
    const Target target{sides.data(), places.data()};
    return batch.key_starts.empty() ? tally_cells(batch, target) : tally_keys(batch, target);
  }

  Matrix tally_keys(const Batch& batch, Target target) {
    const std::span starts(batch.key_starts);
    const auto shared_starts = shooter_.share(starts);
    const auto keys = shooter_.template allocate<std::uint32_t>(starts.back());
    target.keys = keys.data();
    for (const Salvo& salvo : batch.salvos) fire(salvo, target);
    const auto rows = static_cast<std::uint32_t>(batch.rows.size());
    const std::uint32_t longest = starts[rows] - starts[rows - 1];
    return compress_keys(shooter_, {keys.data(), shared_starts.data(), rows, starts.back(), longest,
                                    layout_.columns() * kReplicates});
  }

  Matrix tally_cells(const Batch& batch, Target target) {
    const auto cells = zeros<std::uint64_t>(shooter_, batch.rows.size() * layout_.columns());
    const auto moments = zeros<Moments>(shooter_, cells.size());
    target.cells = cells.data();
    for (auto salvo = batch.salvos.begin(); salvo != batch.salvos.end(); ++salvo) {
      fire(*salvo, target);
      if (salvo + 1 == batch.salvos.end() || salvo[1].replicate != salvo->replicate) {
        fold_cells(shooter_, cells.data(), moments);
      }
    }
    return compress_cells(shooter_, moments, layout_.columns());
  }

  void fire(const Salvo& salvo, const Target& target) {
    Volley volley{};
    volley.scene = scene_.view();
    volley.samples = {sample_table(salvo), salvo.rays, salvo.seed};
    volley.sides = target.sides + salvo.first_emitter;
    volley.emitters = salvo.emitters;
    volley.rays = salvo.rays;
    const FactorTally tally{column_of_side_.size() > 0 ? column_of_side_.data() : nullptr,
                            layout_.size(),
                            layout_.two_sided,
                            received_back_.data(),
                            target.places + salvo.first_emitter,
                            target.keys,
                            target.cells,
                            salvo.replicate};
    const std::uint64_t size = salvo.emitters * salvo.rays;
    shooter_.shoot(volley, scene_.method, tally, [&](double share) {
      const auto part = static_cast<std::uint64_t>(share * static_cast<double>(size));
      if (options_.progress) options_.progress(done_ + part, planned_);
    });
    done_ += size;
  }

  /// Salvos share tables: their own seeds make their rays independent.
  const Sample* sample_table(const Salvo& salvo) {
    const bool interleaved = salvo.replicate == FactorTally::kInterleaved;
    const std::uint64_t size = std::min<std::uint64_t>(salvo.rays, kSamplesPerTile);
    std::vector<Buffer<Sample>>& tables = interleaved ? interleaved_tables_ : plain_tables_;
    for (const Buffer<Sample>& table : tables) {
      if (table.size() == size) return table.data();
    }
    tables.push_back(upload(shooter_, interleaved ? make_interleaved_table(size, options_.seed)
                                                  : make_sample_table(size, options_.seed)));
    return tables.back().data();
  }

  Shooter& shooter_;
  const PreparedScene& scene_;
  const Layout& layout_;
  const ViewFactorOptions& options_;
  std::size_t capacity_;
  Buffer<const std::uint32_t> column_of_side_;
  Buffer<std::uint64_t> received_back_;
  std::vector<Buffer<Sample>> plain_tables_, interleaved_tables_;
  std::uint64_t rounds_ = 0, done_ = 0, planned_ = 0;
};

}  // namespace rayface::factors
