// Moves arrays between the host and an executor.
#pragma once

#include <vector>

#include "backend/host_memory.hpp"
#include "rayface/table.hpp"

namespace rayface {

/// Unlike `share`, it always copies, so the items may change.
template <Executor E, class Items, class T = typename Items::value_type>
Buffer<T> upload(E& executor, const Items& items) {
  Buffer<T> buffer = executor.template allocate<T>(items.size());
  executor.copy(items.data(), items.size(), buffer.data());
  return buffer;
}

template <Executor E, class T>
std::vector<T> download(E& executor, const T* items, std::size_t count) {
  std::vector<T> on_host(count);
  executor.copy(items, count, on_host.data());
  return on_host;
}

template <Executor E, class T>
std::vector<T> download(E& executor, const Buffer<T>& buffer) {
  return download(executor, buffer.data(), buffer.size());
}

template <class T, Executor E>
Buffer<T> zeros(E& executor, std::size_t count) {
  Buffer<T> buffer = executor.template allocate<T>(count);
  fill(executor, buffer.data(), count, T{});
  return buffer;
}

/// Hands an array to a result, which keeps it where it is.
template <class T>
Values<T> adopt(Buffer<T> buffer) {
  const std::span<const T> items(buffer.data(), buffer.size());
  return Values<T>::share(items, std::make_shared<Buffer<T>>(std::move(buffer)));
}

/// Hands an array to a result in the host's memory, without a copy if it lies there.
template <Executor E, class T>
Values<T> to_host(E& executor, Buffer<T> buffer) {
  if constexpr (E::kOnHost) {
    return adopt(std::move(buffer));
  } else {
    Buffer<T> on_host = allocate_paged_in<T>(buffer.size());
    executor.copy(buffer.data(), buffer.size(), on_host.data());
    return adopt(std::move(on_host));
  }
}

}  // namespace rayface
