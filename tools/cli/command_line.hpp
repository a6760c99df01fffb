#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

// CLI11 is slow to compile, so one file includes it and the commands go through this header.
namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace rayface::cli {

/// Binds a command's options to variables, whose present values are the defaults. A name without
/// dashes is a required positional argument.
class Parser {
 public:
  explicit Parser(CLI::App& app) : app_(&app) {}

  void flag(const std::string& name, bool& value, const std::string& help);
  void path(const std::string& name, std::filesystem::path& value, const std::string& help);
  /// An option that may be repeated.
  void paths(const std::string& name, std::vector<std::filesystem::path>& values,
             const std::string& help);
  /// A name that may be repeated.
  void names(const std::string& name, std::vector<std::string>& values, const std::string& help);
  /// A real number from `least` to `most`. A default below `least` stands for none.
  void real(const std::string& name, double& value, double least, double most,
            const std::string& help);
  /// A value that `store` reads. `shape` shows its form in the help, such as `X,Y,Z`.
  void text(const std::string& name, const std::string& shape, const std::string& help,
            const std::function<void(const std::string&)>& store);
  /// Sets `given` if an option, which has been added, is given.
  void note(const std::string& name, bool& given);
  /// Refuses two options, which have been added, if both are given.
  void exclusive(const std::string& one, const std::string& other);

  /// A whole number from `least` to `most`, written as 1000000 or as 1e6. A default below
  /// `least` stands for none.
  template <typename Integer>
  void number(const std::string& name, Integer& value, std::uint64_t least, std::uint64_t most,
              const std::string& help) {
    add_number(name, value, least, most, help,
               [&value](std::uint64_t number) { value = static_cast<Integer>(number); });
  }

  /// One of a few words, each of which stands for a value.
  template <typename Enum>
  void choice(const std::string& name, Enum& value,
              const std::vector<std::pair<std::string, Enum>>& choices, const std::string& help) {
    std::vector<std::string> words;
    std::string usual;
    for (const auto& [word, meaning] : choices) {
      words.push_back(word);
      if (meaning == value) usual = word;
    }
    add_choice(name, usual, words, help,
               [&value, choices](std::size_t index) { value = choices[index].second; });
  }

 private:
  void add_number(const std::string& name, std::uint64_t usual, std::uint64_t least,
                  std::uint64_t most, const std::string& help,
                  const std::function<void(std::uint64_t)>& store);
  void add_choice(const std::string& name, const std::string& usual,
                  const std::vector<std::string>& words, const std::string& help,
                  const std::function<void(std::size_t)>& store);

  CLI::App* app_;
};

/// One or more finite numbers, such as `1,0,-2.5`. Throws InputError, naming the option.
[[nodiscard]] std::vector<double> parse_reals(const std::string& option, const std::string& text,
                                              const char* separators = ",");

/// One job of the program, such as `count`.
class Command {
 public:
  virtual ~Command() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  /// One line for `--help`.
  [[nodiscard]] virtual std::string description() const = 0;
  virtual void add_options(Parser& /*parser*/) {}
  /// Whether it runs its query through Ranks, which shares it among those of an MPI job.
  [[nodiscard]] virtual bool shares_faces() const { return false; }
  /// Does the job, once the options are filled in. It fails by throwing.
  virtual void run() = 0;
};

/// Returns the command that the user chose, with its options filled in, or null after printing the
/// help or the version. Applies `--quiet` and `--verbose`. Throws InputError for bad usage.
[[nodiscard]] Command* parse_command_line(std::span<const std::unique_ptr<Command>> commands,
                                          int argc, const char* const* argv);

}  // namespace rayface::cli
