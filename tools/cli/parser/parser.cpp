#include "parser/parser.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "console/log.hpp"
#include "rayface/error.hpp"

namespace rayface::cli {
namespace {

constexpr const char* kVersion = "rayface " RAYFACE_VERSION;

template <typename Number>
std::optional<Number> parse_all(const std::string& text) {
  Number number{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  return error == std::errc{} && stop == end ? std::optional(number) : std::nullopt;
}

/// CLI11's own conversion would read 010 as octal and wrap -1 around.
std::optional<std::uint64_t> parse_whole_number(const std::string& text) {
  if (const auto digits = parse_all<std::uint64_t>(text)) return digits;
  constexpr double kLastExact = 0x1p53;
  const auto real = parse_all<double>(text);
  if (!real || *real < 0 || *real > kLastExact || std::floor(*real) != *real) return std::nullopt;
  return static_cast<std::uint64_t>(*real);
}

std::filesystem::path as_path(const std::string& option, const std::string& text) {
  if (text.empty()) throw InputError(option + ": the file name is empty");
  return text;
}

double parse_real(const std::string& option, const std::string& text, double least, double most) {
  const auto number = parse_all<double>(text);
  if (number && *number >= least && *number <= most) return *number;
  throw InputError(
      fmt::format("{}: '{}' is not a number from {} to {}", option, text, least, most));
}

/// Adds an option with one value that may be given many times, and then all count.
void add_repeated(CLI::App& app, const std::string& name, const std::string& shape,
                  const std::string& help, const std::function<void(const std::string&)>& store) {
  const auto store_all = [store](const std::vector<std::string>& texts) {
    std::ranges::for_each(texts, store);
    return true;
  };
  app.add_option(name, CLI::callback_t(store_all), help)->take_all()->option_text(shape);
}

void add_general_flags(CLI::App& app, Verbosity& verbosity) {
  app.add_flag_callback(
      "-q,--quiet", [&verbosity] { verbosity = Verbosity::quiet; },
      "Print nothing but results and errors");
  app.add_flag_callback(
      "-v,--verbose", [&verbosity] { verbosity = Verbosity::verbose; }, "Also print each step");
  app.set_version_flag("--version", kVersion, "Print the version and exit");
}

std::string examples_text(const Usage& usage) {
  if (usage.examples.empty()) return "";
  return fmt::format("Examples:\n  rayface {}", fmt::join(usage.examples, "\n  rayface "));
}

/// Where CLI11 knows only that a command is missing, says what stood in its place.
std::string usage_error(const CLI::App& app, const CLI::ParseError& error) {
  if (const auto chosen = app.get_subcommands(); !chosen.empty()) {
    return fmt::format("{} (see 'rayface {} --help')", error.what(), chosen.front()->get_name());
  }
  const std::vector<std::string> unknown = app.remaining();
  return fmt::format("{} (see 'rayface --help')",
                     unknown.empty() ? "a command is needed, such as 'count SCENE'"
                                     : fmt::format("'{}' is not a command", unknown.front()));
}

}  // namespace

void Parser::section(const std::string& heading) { app_->option_defaults()->group(heading); }

void Parser::flag(const std::string& name, bool& value, const std::string& help) {
  app_->add_flag(name, value, help);
}

void Parser::path(const std::string& name, std::filesystem::path& value, const std::string& help) {
  text(name, "FILE", help,
       [name, &value](const std::string& given) { value = as_path(name, given); });
}

void Parser::paths(const std::string& name, std::vector<std::filesystem::path>& values,
                   const std::string& help) {
  add_repeated(*app_, name, "FILE", help, [name, &values](const std::string& given) {
    values.push_back(as_path(name, given));
  });
}

void Parser::names(const std::string& name, std::vector<std::string>& values,
                   const std::string& help) {
  add_repeated(*app_, name, "NAME", help,
               [&values](const std::string& given) { values.push_back(given); });
}

void Parser::real(const std::string& name, const std::string& shape, double& value, double least,
                  double most, const std::string& help) {
  text(name, shape, value < least ? help : with_default(help, fmt::to_string(value)),
       [=, &value](const std::string& given) { value = parse_real(name, given, least, most); });
}

void Parser::real(const std::string& name, const std::string& shape, std::optional<double>& value,
                  double least, double most, const std::string& help) {
  text(name, shape, help,
       [=, &value](const std::string& given) { value = parse_real(name, given, least, most); });
}

void Parser::text(const std::string& name, const std::string& shape, const std::string& help,
                  const std::function<void(const std::string&)>& store) {
  CLI::Option* option = app_->add_option_function<std::string>(name, store, help);
  option->option_text(shape);
  // Of an option that is given twice the last wins, so that scripts can override it.
  option->get_positional() ? option->required() : option->take_last();
}

void Parser::require(const std::string& name) { app_->get_option(name)->required(); }

void Parser::exclusive(const std::string& one, const std::string& other) {
  app_->get_option(one)->excludes(app_->get_option(other));
}

void Parser::add_number(const std::string& name, std::uint64_t least, std::uint64_t most,
                        const std::string& help, const std::function<void(std::uint64_t)>& store) {
  text(name, "N", help, [=](const std::string& given) {
    const auto number = parse_whole_number(given);
    if (!number || *number < least || *number > most) {
      throw InputError(
          fmt::format("{}: '{}' is not a whole number from {} to {}", name, given, least, most));
    }
    store(*number);
  });
}

void Parser::add_choice(const std::string& name, const std::vector<std::string>& words,
                        const std::string& help, const std::function<void(std::size_t)>& store) {
  const std::string choices = fmt::to_string(fmt::join(words, "|"));
  text(name, choices, help, [=](const std::string& given) {
    const auto word = std::ranges::find(words, given);
    if (word == words.end()) {
      throw InputError(fmt::format("{}: '{}' is not one of {}", name, given, choices));
    }
    store(word - words.begin());
  });
}

std::vector<double> parse_reals(const std::string& option, const std::string& text,
                                const char* separators) {
  std::vector<double> numbers;
  for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
    end = text.find_first_of(separators, start);
    const std::string part = CLI::detail::trim_copy(text.substr(start, end - start));
    const auto number = parse_all<double>(part);
    if (!number || !std::isfinite(*number)) {
      throw InputError(fmt::format("{}: '{}' is not a number", option, part));
    }
    numbers.push_back(*number);
  }
  return numbers;
}

std::optional<std::size_t> parse_command_line(std::span<const Subcommand> commands, int argc,
                                              const char* const* argv) {
  CLI::App app("Shoots rays from the faces of a mesh, on the GPU or the CPU.", "rayface");
  app.require_subcommand(1);
  app.footer("'rayface COMMAND --help' lists a command's options.");
  Verbosity verbosity = Verbosity::normal;
  add_general_flags(app, verbosity);

  std::optional<std::size_t> chosen;
  for (std::size_t index = 0; index < commands.size(); ++index) {
    const auto& [usage, add_options] = commands[index];
    CLI::App& subcommand = *app.add_subcommand(usage.name, usage.description);
    subcommand.footer(examples_text(usage))->callback([&chosen, index] { chosen = index; });
    add_general_flags(subcommand, verbosity);
    Parser parser(subcommand);
    add_options(parser);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError(usage_error(app, error));
  }
  set_verbosity(verbosity);
  return chosen;
}

}  // namespace rayface::cli
