#include <bit>
#include <cub/block/block_radix_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>

#include "backend/cuda/cuda_executor.cuh"
#include "query/factors/sparse/sorts.hpp"

namespace rayface::factors {
namespace {

/// Each block sorts one row in its registers and shared memory.
template <int Threads, int KeysPerThread>
__global__ void __launch_bounds__(Threads)
    sort_rows_kernel(const Window<1> window, const KeyRows rows, const int bits) {
  constexpr int kDigitBits = 5;
  using Sort =
      cub::BlockRadixSort<std::uint32_t, Threads, KeysPerThread, cub::NullType, kDigitBits>;
  __shared__ typename Sort::TempStorage storage;
  const std::uint64_t row = window.item()[0] / Threads;
  if (row >= rows.rows) return;
  std::uint32_t* const row_keys = rows.keys + rows.starts[row];
  const auto size = static_cast<int>(rows.starts[row + 1] - rows.starts[row]);

  std::uint32_t keys[KeysPerThread];
  cub::LoadDirectStriped<Threads>(threadIdx.x, row_keys, keys, size, rows.key_limit);
  Sort(storage).SortBlockedToStriped(keys, 0, bits);
  cub::StoreDirectStriped<Threads>(threadIdx.x, row_keys, keys, size);
}

/// Returns false if a row is too long for such blocks.
template <int Threads, int KeysPerThread>
bool sort_in_blocks(CudaExecutor& executor, const KeyRows& rows, int bits) {
  if (rows.longest > Threads * KeysPerThread) return false;
  const Kernel kernel{"sort rows", sort_rows_kernel<Threads, KeysPerThread>};
  const Plan<1> plan = executor.plan(kernel, {std::uint64_t{rows.rows} * Threads}, Block{Threads});
  for (auto next = plan.next({}); next; next = plan.next(next)) {
    executor.launch(kernel, *next, rows, bits);
  }
  return true;
}

}  // namespace

void sort_rows(CudaExecutor& executor, const KeyRows& rows) {
  const auto bits = static_cast<int>(std::bit_width(rows.key_limit));
  if (sort_in_blocks<64, 16>(executor, rows, bits)) return;
  if (sort_in_blocks<256, 16>(executor, rows, bits)) return;
  const auto spare = executor.allocate<std::uint32_t>(rows.size);
  cub::DoubleBuffer<std::uint32_t> keys(rows.keys, spare.data());
  run_cub(executor, "sort rows", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedRadixSort::SortKeys(scratch, bytes, keys, rows.size, rows.rows,
                                                   rows.starts, rows.starts + 1, 0, bits,
                                                   executor.stream());
  });
  if (keys.Current() != rows.keys) executor.copy(keys.Current(), rows.size, rows.keys);
}

Matrix sort_into_rows(CudaExecutor& executor, Buffer<Entry> entries, Buffer<std::uint32_t> row_of,
                      std::uint32_t rows) {
  const auto size = static_cast<std::uint32_t>(entries.size());
  const auto spare_rows = executor.allocate<std::uint32_t>(size);
  auto spare_entries = executor.allocate<Entry>(size);
  cub::DoubleBuffer<std::uint32_t> keys(row_of.data(), spare_rows.data());
  cub::DoubleBuffer<Entry> values(entries.data(), spare_entries.data());
  run_cub(executor, "sort entries", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, values, size, 0,
                                           static_cast<int>(std::bit_width(rows)),
                                           executor.stream());
  });

  Matrix matrix{executor.allocate<std::uint32_t>(rows + 1),
                std::move(values.Current() == entries.data() ? entries : spare_entries)};
  std::uint32_t* const starts = matrix.starts.data();
  const std::uint32_t* const sorted = keys.Current();
  executor.for_each("find rows", rows + 1, [=] RF_SHARED(std::uint32_t row) {
    starts[row] = partition_point(0, size, [&](std::uint32_t i) { return sorted[i] < row; });
  });
  return matrix;
}

}  // namespace rayface::factors
