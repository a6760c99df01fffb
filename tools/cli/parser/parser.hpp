#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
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

  /// Lists the options that follow under this heading in the help. An empty one hides them.
  void section(const std::string& heading);

  void flag(const std::string& name, bool& value, const std::string& help);
  void path(const std::string& name, std::filesystem::path& value, const std::string& help);
  /// An option that may be repeated.
  void paths(const std::string& name, std::vector<std::filesystem::path>& values,
             const std::string& help);
  /// A name that may be repeated.
  void names(const std::string& name, std::vector<std::string>& values, const std::string& help);
  /// A real number from `least` to `most`. A default below `least` stands for none.
  void real(const std::string& name, const std::string& shape, double& value, double least,
            double most, const std::string& help);
  void real(const std::string& name, const std::string& shape, std::optional<double>& value,
            double least, double most, const std::string& help);
  /// A value that `store` reads. `shape` shows its form in the help, such as `X,Y,Z`.
  void text(const std::string& name, const std::string& shape, const std::string& help,
            const std::function<void(const std::string&)>& store);
  /// Refuses a command line without this option, which has been added.
  void require(const std::string& name);
  /// Refuses two options, which have been added, if both are given.
  void exclusive(const std::string& one, const std::string& other);

  /// A whole number from `least` to `most`, written as 1000000 or as 1e6. A default below
  /// `least` stands for none.
  template <typename Integer>
  void number(const std::string& name, Integer& value, std::uint64_t least, std::uint64_t most,
              const std::string& help) {
    add_number(name, least, most,
               std::cmp_less(value, least) ? help : with_default(help, std::to_string(value)),
               [&value](std::uint64_t number) { value = static_cast<Integer>(number); });
  }
  template <typename Integer>
  void number(const std::string& name, std::optional<Integer>& value, std::uint64_t least,
              std::uint64_t most, const std::string& help) {
    add_number(name, least, most, help,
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
    add_choice(name, words, usual.empty() ? help : with_default(help, usual),
               [&value, choices](std::size_t index) { value = choices[index].second; });
  }

 private:
  static std::string with_default(const std::string& help, const std::string& usual) {
    return help + " [" + usual + "]";
  }
  void add_number(const std::string& name, std::uint64_t least, std::uint64_t most,
                  const std::string& help, const std::function<void(std::uint64_t)>& store);
  void add_choice(const std::string& name, const std::vector<std::string>& words,
                  const std::string& help, const std::function<void(std::size_t)>& store);

  CLI::App* app_;
};

/// One or more finite numbers, such as `1,0,-2.5`. Throws InputError, naming the option.
[[nodiscard]] std::vector<double> parse_reals(const std::string& option, const std::string& text,
                                              const char* separators = ",");

/// What the help says of a command.
struct Usage {
  std::string name;
  /// One line.
  std::string description;
  /// What may follow `rayface`.
  std::vector<std::string> examples{};
};

struct Subcommand {
  Usage usage;
  std::function<void(Parser&)> add_options;
};

/// Returns the index of the command that the user chose, with its options filled in, or nothing
/// after printing the help or the version. Applies `--quiet` and `--verbose`. Throws InputError for
/// bad usage.
[[nodiscard]] std::optional<std::size_t> parse_command_line(std::span<const Subcommand> commands,
                                                            int argc, const char* const* argv);

}  // namespace rayface::cli
