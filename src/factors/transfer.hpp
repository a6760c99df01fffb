// Moves arrays between the host and an executor.
#pragma once

#include <vector>

#include "exec/buffer.hpp"

namespace rayface::factors {

/// Unlike `share`, it always copies, so the items may change.
template <class Executor, class Items, class T = typename Items::value_type>
Buffer<T> upload(Executor& executor, const Items& items) {
  Buffer<T> buffer = executor.template allocate<T>(items.size());
  executor.copy(items.data(), items.size(), buffer.data());
  return buffer;
}

template <class Executor, class T>
std::vector<T> download(Executor& executor, const T* items, std::size_t count) {
  std::vector<T> on_host(count);
  executor.copy(items, count, on_host.data());
  return on_host;
}

template <class Executor, class T>
std::vector<T> download(Executor& executor, const Buffer<T>& buffer) {
  return download(executor, buffer.data(), buffer.size());
}

template <class T, class Executor>
Buffer<T> zeros(Executor& executor, std::size_t count) {
  Buffer<T> buffer = executor.template allocate<T>(count);
  fill(executor, buffer.data(), count, T{});
  return buffer;
}

}  // namespace rayface::factors
