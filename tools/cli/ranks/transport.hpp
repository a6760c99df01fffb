#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>

namespace rayface::cli {

/// The little of MPI that rayface needs. It lives in a plug-in, so that a run without a launcher
/// never loads MPI. No call waits for another rank but `send`, since MPI's waits keep a core busy.
class Transport {
 public:
  static constexpr int kAnyRank = -1;

  /// A message that has arrived.
  struct Envelope {
    int from, tag;
    std::size_t bytes;
  };

  virtual ~Transport() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;

  /// Sends less than 2 GiB, and calls `pause` until they have left. If that throws, only `abort`
  /// may follow.
  virtual void send(int to, int tag, std::span<const char> bytes,
                    const std::function<void()>& pause) = 0;
  [[nodiscard]] virtual std::optional<Envelope> peek(int from, int tag) = 0;
  virtual void receive(const Envelope& envelope, char* bytes) = 0;

  /// Each rank calls it last, unless one calls `abort`.
  virtual void finish() = 0;
  /// Ends all ranks, and has the launcher exit with this status.
  virtual void abort(int status) = 0;
};

/// The plug-in's one symbol. It starts MPI, and the caller owns the result.
extern "C" Transport* rayface_start_mpi();

}  // namespace rayface::cli
