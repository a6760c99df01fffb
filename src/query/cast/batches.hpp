// Brings the caller's rays to a back end, and results back, a batch at a time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "backend/backend.hpp"
#include "backend/transfer.hpp"
#include "kernels/cast/given_rays.hpp"
#include "rayface/cast.hpp"
#include "scene/prepared.hpp"

namespace rayface {

/// Throws the InputError for ray `index`.
[[noreturn]] void refuse_ray(std::uint64_t index);

/// Whether a back end works in the memory where the caller's arrays lie.
template <TracingBackend B>
bool is_at_hand(Memory memory) {
  return B::kOnHost || memory == Memory::device;
}

/// Memory for a result in the caller's kind of memory. It may outlive the scene.
template <class T, TracingBackend B>
Buffer<T> allocate_result(B& backend, std::size_t count, Memory memory) {
  if constexpr (!B::kOnHost) {
    if (memory == Memory::device) return allocate_apart<T>(backend, count);
  }
  return allocate_paged_in<T>(count);
}

/// Where a back end writes a batch's rows of one of the caller's columns, which may be null.
template <class T, TracingBackend B>
class Outlet {
 public:
  Outlet(B& backend, T* column, std::uint64_t first, std::size_t rows, Memory memory)
      : backend_(backend), target_(column != nullptr ? column + first : nullptr) {
    if (column != nullptr && !is_at_hand<B>(memory)) staged_ = backend.template allocate<T>(rows);
  }

  [[nodiscard]] T* data() const { return staged_.size() > 0 ? staged_.data() : target_; }

  void deliver() const {
    if (staged_.size() > 0) backend_.copy(staged_.data(), staged_.size(), target_);
  }

 private:
  B& backend_;
  T* target_;
  Buffer<T> staged_;
};

/// The bytes from the first row of some vectors to the last.
inline std::span<const std::byte> bytes_spanned(const Vectors& vectors) {
  return {static_cast<const std::byte*>(vectors.data),
          ((vectors.count - 1) * vectors.stride + 3) * number_size(vectors)};
}

/// Copies rays to a back end and points them there. Those of an (n, 6) array travel once.
template <TracingBackend B>
std::array<Buffer<const std::byte>, 2> send_rays(B& backend, GivenRays& rays, std::size_t count) {
  rays.origins.count = rays.directions.count = count;
  const std::span origins = bytes_spanned(rays.origins);
  const std::span directions = bytes_spanned(rays.directions);
  const bool interleaved = rays.origins.is_double == rays.directions.is_double &&
                           std::less_equal()(origins.data(), directions.data()) &&
                           std::less()(directions.data(), origins.data() + origins.size());
  std::array<Buffer<const std::byte>, 2> copies;
  if (interleaved) {
    const auto shift = static_cast<std::size_t>(directions.data() - origins.data());
    copies[0] = backend.share(
        std::span(origins.data(), std::max(origins.size(), shift + directions.size())));
    rays.directions.data = copies[0].data() + shift;
  } else {
    copies = {backend.share(origins), backend.share(directions)};
    rays.directions.data = copies[1].data();
  }
  rays.origins.data = copies[0].data();
  return copies;
}

/// Some of the caller's rays, where a back end can read them.
struct Batch {
  GivenRays rays;
  std::uint64_t first;
  std::size_t size;
  ShareDone progress;
};

/// The most rays in a batch that needs memory of its own: enough to fill a card, or a CPU's
/// threads.
template <TracingBackend B>
inline constexpr std::size_t kBatchRays = B::kOnHost ? 1U << 18 : 1U << 21;

/// Calls `trace(Batch)` for at most `capacity` rays at a time. Throws at the first invalid ray.
template <TracingBackend B, class Trace>
void for_each_batch(B& backend, const Frame& frame, const Rays& rays, const CastOptions& options,
                    std::size_t capacity, Trace trace) {
  if constexpr (!B::kOnHost) {
    if (options.memory == Memory::device) accept_device_rays(backend, rays, options.stream);
  }
  const auto fault = zeros<std::uint64_t>(backend, 1);
  const GivenRays all{rays.origins,
                      rays.directions,
                      frame,
                      1 / frame.unit,
                      options.max_distance / frame.unit,
                      options.segments,
                      options.fronts_only,
                      fault.data()};
  for (std::uint64_t first = 0; first < rays.size(); first += capacity) {
    const std::size_t size = std::min(capacity, rays.size() - first);
    const auto report = [&](double share) {
      if (!options.progress) return;
      options.progress(first + static_cast<std::uint64_t>(share * static_cast<double>(size)),
                       rays.size());
    };
    Batch batch{all.after(first), first, size, report};
    std::array<Buffer<const std::byte>, 2> copies;
    if (!is_at_hand<B>(options.memory)) copies = send_rays(backend, batch.rays, size);
    trace(batch);
    if (const std::uint64_t found = read_back(backend, fault.data())) refuse_ray(~found);
  }
}

}  // namespace rayface
