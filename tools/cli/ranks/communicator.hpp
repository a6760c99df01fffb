#pragma once

#include <cereal/archives/binary.hpp>
#include <istream>
#include <memory>
#include <ostream>
#include <vector>

#include "console/log.hpp"
#include "ranks/transport.hpp"

namespace rayface::cli {

/// Sends values of any size between ranks. While it waits it leaves the core to others, and on
/// rank 0 it throws the error of any rank that has failed.
///
/// The ranks form a binary tree under rank 0, so that what all of them get or give takes a number
/// of steps that grows only with the logarithm of theirs.
class Communicator {
 public:
  explicit Communicator(std::unique_ptr<Transport> transport) : transport_(std::move(transport)) {}

  [[nodiscard]] Transport& transport() { return *transport_; }
  [[nodiscard]] int rank() const { return transport_->rank(); }
  [[nodiscard]] int size() const { return transport_->size(); }
  [[nodiscard]] int parent() const { return (rank() - 1) / 2; }
  [[nodiscard]] std::vector<int> children() const;

  template <class... Values>
  void send(std::vector<int> to, const Values&... values) {
    if (to.empty()) return;
    SendBuffer buffer(*this, std::move(to));
    std::ostream stream(&buffer);
    cereal::BinaryOutputArchive{stream}(values...);
    buffer.flush();
  }

  template <class... Values>
  void receive(int from, Values&... values) {
    ReceiveBuffer buffer(*this, from);
    std::istream stream(&buffer);
    cereal::BinaryInputArchive{stream}(values...);
  }

  /// Gives each rank the values of rank 0.
  template <class... Values>
  void broadcast(Values&... values) {
    if (rank() != 0) receive(parent(), values...);
    send(children(), values...);
  }

  /// Gives rank 0 the value of each rank, in their order, and the others nothing.
  template <class Value>
  std::vector<Value> gather(Value own) {
    if (rank() != 0) {
      send({0}, own);
      return {};
    }
    std::vector<Value> all(size());
    all[0] = std::move(own);
    for (int from = 1; from < size(); ++from) receive(from, all[from]);
    return all;
  }

  /// On rank 0, throws the error of another rank if there is one.
  void check_others();
  /// Tells rank 0, which will end all ranks.
  [[noreturn]] void report_and_wait(const Failure& failure);

 private:
  /// Sends what it is given in pieces, so that nothing is held twice or is too large for MPI.
  class SendBuffer : public std::streambuf {
   public:
    SendBuffer(Communicator& communicator, std::vector<int> to)
        : communicator_(communicator), to_(std::move(to)) {}
    void flush();

   private:
    std::streamsize xsputn(const char* bytes, std::streamsize count) override;

    Communicator& communicator_;
    std::vector<int> to_;
    std::vector<char> piece_;
  };

  class ReceiveBuffer : public std::streambuf {
   public:
    ReceiveBuffer(Communicator& communicator, int from)
        : communicator_(communicator), from_(from) {}

   private:
    int_type underflow() override;

    Communicator& communicator_;
    int from_;
    std::vector<char> piece_;
  };

  /// Makes a function to call again and again while waiting for another rank.
  [[nodiscard]] std::function<void()> start_waiting();

  std::unique_ptr<Transport> transport_;
};

}  // namespace rayface::cli
