#include "backend/host_executor.hpp"

#include <tbb/parallel_scan.h>
#include <tbb/parallel_sort.h>

#include <array>
#include <functional>
#include <utility>

namespace rayface {

void HostExecutor::exclusive_sum(std::uint32_t* values, std::size_t count) {
  constexpr std::size_t kGrain = 1 << 15;
  const auto scan = [=](const tbb::blocked_range<std::size_t>& range, std::uint32_t sum,
                        bool is_final) {
    for (std::size_t i = range.begin(); i < range.end(); ++i) {
      sum += is_final ? std::exchange(values[i], sum) : values[i];
    }
    return sum;
  };
  tbb::parallel_scan(tbb::blocked_range<std::size_t>(0, count, kGrain), 0U, scan, std::plus());
}

void HostExecutor::sort_by_key(std::uint64_t* keys, std::uint32_t* values, std::size_t count) {
  struct Item {
    std::uint64_t key;
    std::uint32_t place, value;
  };
  HostExecutor executor;
  const auto buffer = executor.allocate<Item>(count);
  Item* const items = buffer.data();
  executor.for_each("gather", count, [=](std::uint32_t i) { items[i] = {keys[i], i, values[i]}; });
  tbb::parallel_sort(items, items + count, [](const Item& a, const Item& b) {
    return a.key != b.key ? a.key < b.key : a.place < b.place;
  });
  executor.for_each("scatter", count, [=](std::size_t i) {
    keys[i] = items[i].key;
    values[i] = items[i].value;
  });
}

}  // namespace rayface
