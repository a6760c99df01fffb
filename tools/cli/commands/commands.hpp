#pragma once

#include <memory>

#include "parser/parser.hpp"

namespace rayface::cli {

class Ranks;

/// One job of the program, such as `count`. Each lives in a file of its own.
class Command {
 public:
  virtual ~Command() = default;

  [[nodiscard]] virtual Usage usage() const = 0;
  virtual void add_options(Parser& /*parser*/) {}
  /// Whether it shares its query among the ranks of an MPI job.
  [[nodiscard]] virtual bool shares_faces() const { return false; }
  /// Does the job, once the options are filled in. It fails by throwing.
  virtual void run(Ranks& ranks) = 0;
};

[[nodiscard]] std::unique_ptr<Command> cast_command();
[[nodiscard]] std::unique_ptr<Command> check_command();
[[nodiscard]] std::unique_ptr<Command> count_command();
[[nodiscard]] std::unique_ptr<Command> devices_command();
[[nodiscard]] std::unique_ptr<Command> radiosity_command();
[[nodiscard]] std::unique_ptr<Command> sun_command();
[[nodiscard]] std::unique_ptr<Command> thermal_command();
[[nodiscard]] std::unique_ptr<Command> viewfactors_command();

}  // namespace rayface::cli
