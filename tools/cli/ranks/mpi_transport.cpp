// The plug-in. MPI's own handler ends the job if one of these calls fails.
#include <mpi.h>

#include "transport.hpp"

namespace rayface::cli {
namespace {

class MpiTransport final : public Transport {
 public:
  MpiTransport() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  void send(int to, int tag, std::span<const char> bytes,
            const std::function<void()>& pause) override {
    MPI_Request request{};
    MPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, to, tag, MPI_COMM_WORLD,
              &request);
    while (!is_done(request)) pause();
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }

  [[nodiscard]] std::optional<Envelope> peek(int from, int tag) override {
    int arrived = 0;
    MPI_Status status{};
    MPI_Iprobe(from == kAnyRank ? MPI_ANY_SOURCE : from, tag, MPI_COMM_WORLD, &arrived, &status);
    if (arrived == 0) return std::nullopt;
    int bytes = 0;
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    return Envelope{status.MPI_SOURCE, tag, static_cast<std::size_t>(bytes)};
  }

  void receive(const Envelope& envelope, char* bytes) override {
    MPI_Recv(bytes, static_cast<int>(envelope.bytes), MPI_BYTE, envelope.from, envelope.tag,
             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }

  void finish() override { MPI_Finalize(); }
  void abort(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

 private:
  static bool is_done(MPI_Request request) {
    int done = 0;
    MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
    return done != 0;
  }

  int rank_ = 0, size_ = 0;
};

}  // namespace

Transport* rayface_start_mpi() { return new MpiTransport; }

}  // namespace rayface::cli
