#pragma once

#include <algorithm>
#include <numeric>

#include "backend/backend.hpp"
#include "backend/transfer.hpp"
#include "query/face_range.hpp"
#include "query/factors/footprint.hpp"
#include "query/factors/hits/compress.hpp"
#include "query/factors/hits/part_plan.hpp"
#include "query/factors/hits/part_transfer.hpp"
#include "query/factors/hits/row_blocks.hpp"
#include "query/sample_table.hpp"
#include "scene/prepared.hpp"

namespace rayface::factors {

/// Shoots rounds of rays, and tallies each into a matrix of hits.
template <class B>
class HitCounter {
 public:
  /// `capacity` is the size of a block, as `for_each_block` takes it.
  HitCounter(B& backend, const PreparedScene& scene, const Layout& layout,
             const ViewFactorOptions& options, std::size_t capacity)
      : backend_(backend),
        scene_(scene),
        layout_(layout),
        options_(options),
        capacity_(capacity),
        column_of_side_(backend.share(std::span(layout.column_of_side))),
        received_back_(zeros<std::uint64_t>(backend, scene.areas.size())) {}

  /// Shoots `rays[row]` rays from each row, or has the options' workers do so. They are
  /// independent of all earlier rounds.
  Matrix shoot(std::span<const std::uint64_t> rays) {
    planned_ = std::reduce(rays.begin(), rays.end(), done_);
    const std::uint64_t round = rounds_++;
    return stack(backend_, options_.workers ? ask_workers(rays, round) : shoot_pieces(rays, round),
                 layout_.size());
  }

  /// Shoots some faces' rays of a round. The back end's memory holds one block at a time.
  FactorPart shoot_part(std::span<const std::uint64_t> rays, std::uint64_t round,
                        const FaceRange& faces) {
    const PartPlan plan(layout_, rays, faces);
    planned_ = std::reduce(plan.alone.begin(), plan.alone.end(), done_);
    const auto add_to_plan = [&](const RowBlock& block) {
      for (const RayBatchPlan& batch : block.ray_batches) planned_ += batch.emitters * batch.rays;
    };
    plan_blocks(plan.shared, round, add_to_plan, faces);

    FactorPart part;
    part.row_starts = {0};
    plan_blocks(plan.alone, round, [&](const RowBlock& block) {
      append_rows(backend_, block.rows, tally(block), part);
    });
    part.shared_hits.resize(plan.shared_size());
    const auto count = [&](const RowBlock& block) { count_shared(block, plan, part.shared_hits); };
    plan_blocks(plan.shared, round, count, faces);
    part.received_back = download(backend_, received_back_);
    part.launch_stats = backend_.launch_stats();
    return part;
  }

  /// Reports the rays of all rounds, their launches, and the backs that they met.
  void fill_in(ViewFactorReport& report) const {
    report.rays = done_;
    report.launch_stats = options_.workers ? workers_launches_ : backend_.launch_stats();
    report.received_back = download(backend_, received_back_);
  }

 private:
  /// A block's emitters, and its keys or cells, in the executor's memory.
  struct Target {
    Buffer<const Emitter> sides;
    Buffer<const std::uint32_t> places;
    std::uint32_t* keys = nullptr;
    std::uint64_t* cells = nullptr;
  };

  void plan_blocks(std::span<const std::uint64_t> rays, std::uint64_t round,
                   const std::function<void(const RowBlock&)>& run, const FaceRange& faces = {}) {
    for_each_block(layout_, rays, hash(options_.seed, round), capacity_, run, faces);
  }

  std::vector<Piece> shoot_pieces(std::span<const std::uint64_t> rays, std::uint64_t round) {
    std::vector<Piece> pieces;
    Footprint so_far{0, layout_.size(), options_.raw};
    plan_blocks(rays, round, [&](const RowBlock& block) {
      pieces.push_back({upload(backend_, block.rows), tally(block)});
      // A tolerance may ask for more rays than were predicted. A full card throws; a full host
      // kills.
      so_far.entries += pieces.back().matrix.entries.size();
      if (B::kOnHost) require_memory_to_finish(so_far);
    });
    return pieces;
  }

  std::vector<Piece> ask_workers(std::span<const std::uint64_t> rays, std::uint64_t round) {
    std::vector<FactorPart> parts = options_.workers({round, {rays.begin(), rays.end()}});
    join_parts(parts, layout_, received_back_.size(), rays);
    std::vector<Piece> pieces;
    for (FactorPart& part : parts) {
      pieces.push_back(upload_rows(backend_, part));
      add_counters(backend_, part.received_back, received_back_.data());
      add_launches(workers_launches_, part.launch_stats);
      part = {};
    }
    done_ = planned_;
    if (options_.progress) options_.progress(done_, planned_);
    return pieces;
  }

  Target share_emitters(const RowBlock& block) {
    return {backend_.share(std::span(block.sides)), backend_.share(std::span(block.places))};
  }

  Matrix tally(const RowBlock& block) {
    return block.key_starts.empty() ? tally_cells(block) : tally_keys(block);
  }

  Matrix tally_keys(const RowBlock& block) {
    Target target = share_emitters(block);
    const std::span starts(block.key_starts);
    const auto shared_starts = backend_.share(starts);
    const auto keys = backend_.template allocate<std::uint32_t>(starts.back());
    target.keys = keys.data();
    for (const RayBatchPlan& plan : block.ray_batches) trace(plan, target);
    const auto rows = static_cast<std::uint32_t>(block.rows.size());
    const std::uint32_t longest = starts[rows] - starts[rows - 1];
    return compress_keys(backend_, {keys.data(), shared_starts.data(), rows, starts.back(), longest,
                                    layout_.columns() * kReplicates});
  }

  Matrix tally_cells(const RowBlock& block) {
    const auto moments = zeros<Moments>(backend_, block.rows.size() * layout_.columns());
    for_each_replicate(block, [&](std::uint32_t /*replicate*/, std::uint64_t* cells) {
      fold_cells(backend_, cells, moments);
    });
    return compress_cells(backend_, moments, layout_.columns());
  }

  void count_shared(const RowBlock& block, const PartPlan& plan, std::span<std::uint64_t> counts) {
    for_each_replicate(block, [&](std::uint32_t replicate, std::uint64_t* cells) {
      for (std::size_t i = 0; i < block.rows.size(); ++i) {
        backend_.copy(cells + i * plan.columns, plan.columns,
                      &counts[plan.place_of(block.rows[i], replicate)]);
      }
      fill(backend_, cells, block.rows.size() * plan.columns, std::uint64_t{0});
    });
  }

  /// Counts one replicate after another in cells, which `empty(replicate, cells)` must leave at 0.
  template <class Empty>
  void for_each_replicate(const RowBlock& block, Empty empty) {
    Target target = share_emitters(block);
    const auto cells = zeros<std::uint64_t>(backend_, block.rows.size() * layout_.columns());
    target.cells = cells.data();
    for (auto plan = block.ray_batches.begin(); plan != block.ray_batches.end(); ++plan) {
      trace(*plan, target);
      if (plan + 1 == block.ray_batches.end() || plan[1].replicate != plan->replicate) {
        empty(plan->replicate, cells.data());
      }
    }
  }

  void trace(const RayBatchPlan& plan, const Target& target) {
    RayBatch ray_batch{};
    ray_batch.scene = scene_.view();
    ray_batch.samples = {sample_table(plan), plan.rays, plan.seed};
    ray_batch.chosen = target.sides.data() + plan.first_emitter;
    ray_batch.emitters = layout_.open_parts;
    ray_batch.rows = plan.emitters;
    ray_batch.rays = plan.rays;
    const FactorTally tally{column_of_side_.size() > 0 ? column_of_side_.data() : nullptr,
                            layout_.size(),
                            layout_.two_sided,
                            received_back_.data(),
                            target.places.data() + plan.first_emitter,
                            target.keys,
                            target.cells,
                            plan.replicate};
    const std::uint64_t size = plan.emitters * plan.rays;
    backend_.shoot(ray_batch, scene_.method, tally, [&](double share) {
      const auto part = static_cast<std::uint64_t>(share * static_cast<double>(size));
      if (options_.progress) options_.progress(done_ + part, planned_);
    });
    done_ += size;
  }

  /// Ray batches share tables: their own seeds make their rays independent.
  const Sample* sample_table(const RayBatchPlan& plan) {
    const bool interleaved = plan.replicate == FactorTally::kInterleaved;
    const std::uint64_t size = std::min<std::uint64_t>(plan.rays, kSamplesPerTile);
    std::vector<Buffer<Sample>>& tables = interleaved ? interleaved_tables_ : plain_tables_;
    for (const Buffer<Sample>& table : tables) {
      if (table.size() == size) return table.data();
    }
    tables.push_back(upload(backend_, interleaved ? make_interleaved_table(size, options_.seed)
                                                  : make_sample_table(size, options_.seed)));
    return tables.back().data();
  }

  B& backend_;
  const PreparedScene& scene_;
  const Layout& layout_;
  const ViewFactorOptions& options_;
  std::size_t capacity_;
  Buffer<const std::uint32_t> column_of_side_;
  Buffer<std::uint64_t> received_back_;
  std::vector<Buffer<Sample>> plain_tables_, interleaved_tables_;
  LaunchStats workers_launches_;
  std::uint64_t rounds_ = 0, done_ = 0, planned_ = 0;
};

}  // namespace rayface::factors
