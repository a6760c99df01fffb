#include "calls.hpp"

#include <chrono>
#include <future>
#include <mutex>
#include <string>
#include <vector>

#include "casters.hpp"
#include "rayface/warnings.hpp"

namespace rayface::python {
namespace {

/// The library warns on any thread, and where no exception can pass, so its warnings wait here.
class PendingWarnings {
 public:
  void add(std::string_view warning) {
    const std::scoped_lock lock(mutex_);
    warnings_.emplace_back(warning);
  }

  std::vector<std::string> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(warnings_, {});
  }

 private:
  std::mutex mutex_;
  std::vector<std::string> warnings_;
};

PendingWarnings pending_warnings;

/// Runs Python's signal handlers, and throws what they raise.
void check_signals() {
  const nb::gil_scoped_acquire python;
  if (python.is_valid() && PyErr_CheckSignals() != 0) throw nb::python_error();
}

}  // namespace

void forward_warnings() {
  set_warning_handler([](std::string_view warning) { pending_warnings.add(warning); });
}

void run_without_gil(const std::function<void()>& job) {
  {
    const nb::gil_scoped_release release;
    job();
  }
  for (const std::string& warning : pending_warnings.take()) {
    if (PyErr_WarnFormat(PyExc_UserWarning, 1, "%s", warning.c_str()) != 0)
      throw nb::python_error();
  }
}

void run_abandonable(std::uintmax_t bytes, std::function<void()> job) {
  // A small job is over before anyone misses Ctrl-C, and does not repay a thread.
  constexpr std::uintmax_t kQuickBytes = 1 << 20;
  if (bytes < kQuickBytes) return run_without_gil(job);

  // `exit` destroys these before any static, and so waits for the jobs while the library is whole.
  // A KeyboardInterrupt that nobody catches ends Python by the signal, without `exit`.
  thread_local std::vector<std::future<void>> abandoned;
  constexpr std::chrono::milliseconds kPatience(50);

  run_without_gil([&] {
    // The job is dropped as soon as it has run, and an abandoned result with it.
    auto running = std::async(std::launch::async,
                              [own = std::move(job)]() mutable { std::exchange(own, {})(); });
    try {
      while (running.wait_for(kPatience) != std::future_status::ready) check_signals();
    } catch (const nb::python_error&) {
      abandoned.push_back(std::move(running));
      throw;
    }
    running.get();
  });
}

Progress interruptible(Progress progress) {
  return [progress = std::move(progress)](std::uint64_t done, std::uint64_t total) {
    check_signals();
    if (progress) progress(done, total);
  };
}

}  // namespace rayface::python
