// How the library is called: without the GIL, with its warnings passed on, and open to Ctrl-C.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "rayface/query.hpp"

namespace rayface::python {

/// Turns the library's warnings into Python's, at the end of the call that met them.
void forward_warnings();

/// Lets other Python threads run during `job`, which must touch no Python object.
void run_without_gil(const std::function<void()>& job);

template <class Job>
auto without_gil(const Job& job) {
  std::optional<decltype(job())> result;
  run_without_gil([&] { result.emplace(job()); });
  return std::move(*result);
}

/// Makes a function that calls `function` without the GIL.
template <class Result, class... Arguments>
auto releasing(Result (*function)(Arguments...)) {
  return [function](Arguments... arguments) {
    return without_gil([&] { return function(std::forward<Arguments>(arguments)...); });
  };
}

/// As `run_without_gil`, for a job on so many bytes that has no progress to cancel it through.
/// Ctrl-C ends the wait, and leaves the job to run out, so it must own all that it uses.
void run_abandonable(std::uintmax_t bytes, std::function<void()> job);

template <class Job>
auto abandonable(std::uintmax_t bytes, Job job) {
  const auto result = std::make_shared<std::optional<decltype(job())>>();
  run_abandonable(bytes, [result, job = std::move(job)]() mutable { result->emplace(job()); });
  return std::move(**result);
}

/// Calls `read(path, options...)` in that way.
template <class Read, class... Options>
auto read_abandonable(Read read, const std::filesystem::path& path, const Options&... options) {
  std::error_code no_size;  // A pipe then counts as the largest of files.
  return abandonable(std::filesystem::file_size(path, no_size),
                     std::bind_front(read, path, options...));
}

/// Progress that also runs Python's signal handlers, so that Ctrl-C ends the query.
[[nodiscard]] Progress interruptible(Progress progress);

}  // namespace rayface::python
