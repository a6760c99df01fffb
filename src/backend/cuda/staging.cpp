#include "backend/cuda/staging.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>

namespace rayface {
namespace {

/// There are two slots: the bus moves one while the host fills or empties the other.
constexpr std::size_t kSlotBytes = std::size_t{8} << 20;
/// A smaller copy would not repay waking the threads.
constexpr std::size_t kLeastBytes = std::size_t{1} << 20;
/// Pinning is slow, so it waits until a scene's copies add up to this much.
constexpr std::size_t kPinningBytes = std::size_t{64} << 20;

/// One copy, in parts that each fill a slot. A part is known by its first byte.
struct StagedCopy {
  Launcher& launcher;
  const std::byte* from;
  std::byte* to;
  std::size_t bytes;
  std::byte* slots;

  void upload() const {
    for (std::size_t part = 0; part < bytes; part += kSlotBytes) {
      on_all_threads(from + part, size_of(part), slot_of(part));
      launcher.synchronize();
      on_the_bus(slot_of(part), size_of(part), to + part);
    }
    launcher.synchronize();
  }

  void download() const {
    launcher.synchronize();
    on_the_bus(from, size_of(0), slot_of(0));
    for (std::size_t part = 0; part < bytes; part += kSlotBytes) {
      launcher.synchronize();
      const std::size_t next = part + kSlotBytes;
      if (next < bytes) on_the_bus(from + next, size_of(next), slot_of(next));
      on_all_threads(slot_of(part), size_of(part), to + part);
    }
  }

  [[nodiscard]] std::byte* slot_of(std::size_t part) const {
    return slots + part % (2 * kSlotBytes);
  }

  [[nodiscard]] std::size_t size_of(std::size_t part) const {
    return std::min(kSlotBytes, bytes - part);
  }

  void on_the_bus(const std::byte* source, std::size_t size, std::byte* target) const {
    check(cudaMemcpyAsync(target, source, size, cudaMemcpyDefault, launcher.stream()),
          "copy memory");
  }

  static void on_all_threads(const std::byte* source, std::size_t size, std::byte* target) {
    constexpr std::size_t kPiece = std::size_t{128} << 10;
    tbb::parallel_for(std::size_t{0}, size, kPiece, [=](std::size_t first) {
      std::memcpy(target + first, source + first, std::min(first + kPiece, size) - first);
    });
  }
};

}  // namespace

bool Staging::try_copy(Launcher& launcher, const void* from, std::size_t bytes, void* to) {
  if (bytes < kLeastBytes) return false;
  const std::pair route{locate(from).type, locate(to).type};
  const bool up = route == std::pair{cudaMemoryTypeUnregistered, cudaMemoryTypeDevice};
  const bool down = route == std::pair{cudaMemoryTypeDevice, cudaMemoryTypeUnregistered};
  if (!(up || down) || in_use_.test_and_set()) return false;
  const auto release = [](std::atomic_flag* flag) { flag->clear(); };
  const std::unique_ptr<std::atomic_flag, decltype(release)> turn(&in_use_, release);
  if (!pin_for(bytes)) return false;

  const StagedCopy copy{launcher, static_cast<const std::byte*>(from), static_cast<std::byte*>(to),
                        bytes, static_cast<std::byte*>(pinned_.get())};
  up ? copy.upload() : copy.download();
  return true;
}

bool Staging::pin_for(std::size_t bytes) {
  bytes_seen_ += bytes;
  if (pinned_ == nullptr && bytes_seen_ >= kPinningBytes) {
    void* memory = nullptr;
    check(cudaMallocHost(&memory, 2 * kSlotBytes), "pin host memory");
    pinned_.reset(memory);
  }
  return pinned_ != nullptr;
}

}  // namespace rayface
