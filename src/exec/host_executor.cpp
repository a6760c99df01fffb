#include "exec/host_executor.hpp"

#include <tbb/parallel_sort.h>

#include <numeric>
#include <tuple>
#include <vector>

namespace rayface {

void HostExecutor::exclusive_sum(std::uint32_t* values, std::size_t count) {
  std::uint32_t sum = 0;
  for (std::uint32_t& value : std::span(values, count)) sum += std::exchange(value, sum);
}

void HostExecutor::sort_by_key(std::uint64_t* keys, std::uint32_t* values, std::size_t count) {
  std::vector<std::pair<std::uint64_t, std::uint32_t>> items(count);
  for (std::size_t i = 0; i < count; ++i) items[i] = {keys[i], values[i]};
  tbb::parallel_sort(items);
  for (std::size_t i = 0; i < count; ++i) std::tie(keys[i], values[i]) = items[i];
}

}  // namespace rayface
