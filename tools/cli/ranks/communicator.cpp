#include "ranks/communicator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <thread>

#include <spdlog/common.h>  // stopwatch.h lacks an include of its own.
#include <spdlog/stopwatch.h>
#include "rayface/error.hpp"

namespace rayface::cli {
namespace {

/// The tags of messages.
constexpr int kValues = 0;
constexpr int kFailure = 1;

constexpr std::size_t kPieceBytes = std::size_t{1} << 22;

}  // namespace

std::vector<int> Communicator::children() const {
  std::vector<int> children;
  for (const int child : {2 * rank() + 1, 2 * rank() + 2}) {
    if (child < size()) children.push_back(child);
  }
  return children;
}

void Communicator::check_others() {
  if (rank() != 0) return;
  const auto envelope = transport_->peek(Transport::kAnyRank, kFailure);
  if (!envelope) return;
  std::string report(envelope->bytes, '\0');
  transport_->receive(*envelope, report.data());
  const std::string message = fmt::format("rank {}: {}", envelope->from, report.substr(1));
  if (static_cast<ExitStatus>(report[0]) == ExitStatus::bad_input) throw InputError(message);
  throw Error(message);
}

void Communicator::report_and_wait(const Failure& failure) {
  const std::string report = static_cast<char>(failure.status) + failure.message;
  const auto pause = start_waiting();
  transport_->send(0, kFailure, report, pause);
  // MPI moves a message on only while it is being called.
  while (true) {
    static_cast<void>(transport_->peek(0, kFailure));
    pause();
  }
}

std::function<void()> Communicator::start_waiting() {
  // A piece that is under way needs both ranks awake. After that, sleep costs 1% of the wait.
  return [this, waited = spdlog::stopwatch()] {
    constexpr double kSecondsAwake = 0.005;
    constexpr double kLongestSleep = 0.005;
    check_others();
    const double seconds = waited.elapsed().count();
    if (seconds < kSecondsAwake) return std::this_thread::yield();
    std::this_thread::sleep_for(
        std::chrono::duration<double>(std::min(seconds / 100, kLongestSleep)));
  };
}

void Communicator::SendBuffer::flush() {
  if (piece_.empty()) return;
  for (const int to : to_)
    communicator_.transport_->send(to, kValues, piece_, communicator_.start_waiting());
  piece_.clear();
}

std::streamsize Communicator::SendBuffer::xsputn(const char* bytes, std::streamsize count) {
  for (std::string_view rest(bytes, count); !rest.empty();) {
    const std::string_view fitting = rest.substr(0, kPieceBytes - piece_.size());
    piece_.insert(piece_.end(), fitting.begin(), fitting.end());
    rest.remove_prefix(fitting.size());
    if (piece_.size() == kPieceBytes) flush();
  }
  return count;
}

Communicator::ReceiveBuffer::int_type Communicator::ReceiveBuffer::underflow() {
  const auto pause = communicator_.start_waiting();
  std::optional<Transport::Envelope> envelope;
  while (!(envelope = communicator_.transport_->peek(from_, kValues))) pause();
  piece_.resize(envelope->bytes);
  communicator_.transport_->receive(*envelope, piece_.data());
  setg(piece_.data(), piece_.data(), piece_.data() + piece_.size());
  return traits_type::to_int_type(piece_.front());
}

}  // namespace rayface::cli
