// The host's threads. oneTBB stays behind these functions: each of its loops takes half a second to
// compile, and nvcc 12.0 cannot read the intrinsics that its headers include.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <type_traits>

namespace rayface {

/// The threads to use when `wanted` are asked for: 0 means all cores, and there are no more.
[[nodiscard]] unsigned thread_count(unsigned wanted);

/// The threads that the caller's parallel loops may use.
[[nodiscard]] std::size_t threads_at_hand();

void run_with_threads(unsigned wanted, const std::function<void()>& job);

/// Returns `job()`, whose parallel loops use at most so many threads.
template <class Job, class Result = std::invoke_result_t<const Job&>>
Result with_threads(unsigned wanted, const Job& job) {
  if constexpr (std::is_void_v<Result>) {
    run_with_threads(wanted, std::cref(job));
  } else {
    std::optional<Result> result;
    run_with_threads(wanted, [&] { result.emplace(job()); });
    return std::move(*result);
  }
}

/// Calls `run(first, end)` for ranges that cover those below `count`. One of at most `grain` is not
/// split.
void parallel_ranges(std::size_t count, std::size_t grain,
                     const std::function<void(std::size_t, std::size_t)>& run);

/// Calls `step(i)` for each i below `count`, in any order.
template <class Step>
void parallel_for(std::size_t count, const Step& step, std::size_t grain = 1) {
  parallel_ranges(count, grain, [&step](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) step(i);
  });
}

/// Tasks that idle threads run while the caller goes on. Only an exception may skip `wait`.
class TaskGroup {
 public:
  TaskGroup();
  ~TaskGroup();

  void run(std::function<void()> task);
  void wait();

 private:
  struct Tasks;
  std::unique_ptr<Tasks> tasks_;
};

}  // namespace rayface
