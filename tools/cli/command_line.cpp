#include "command_line.hpp"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "log.hpp"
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

/// Adds an option with one value. Given twice, the last wins, so that scripts can override it.
CLI::Option* add_value(CLI::App& app, const std::string& name, const std::string& help,
                       const std::function<void(const std::string&)>& store) {
  CLI::Option* option = app.add_option_function<std::string>(name, store, help);
  return option->get_positional() ? option->required() : option->take_last();
}

/// Adds an option with one value that may be given many times, and then all count.
CLI::Option* add_repeated(CLI::App& app, const std::string& name, const std::string& help,
                          const std::function<void(const std::string&)>& store) {
  const auto store_all = [store](const std::vector<std::string>& texts) {
    std::ranges::for_each(texts, store);
    return true;
  };
  return app.add_option(name, CLI::callback_t(store_all), help)->take_all();
}

void add_general_flags(CLI::App& app, Verbosity& verbosity) {
  app.add_flag_callback(
      "-q,--quiet", [&verbosity] { verbosity = Verbosity::quiet; }, "Print nothing but errors");
  app.add_flag_callback(
      "-v,--verbose", [&verbosity] { verbosity = Verbosity::verbose; }, "Also print each step");
  app.set_version_flag("--version", kVersion, "Print the version and exit");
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

void Parser::flag(const std::string& name, bool& value, const std::string& help) {
  app_->add_flag(name, value, help);
}

void Parser::path(const std::string& name, std::filesystem::path& value, const std::string& help) {
  add_value(*app_, name, help, [name, &value](const std::string& text) {
    value = as_path(name, text);
  })->type_name("FILE");
}

void Parser::paths(const std::string& name, std::vector<std::filesystem::path>& values,
                   const std::string& help) {
  add_repeated(*app_, name, help, [name, &values](const std::string& text) {
    values.push_back(as_path(name, text));
  })->type_name("FILE");
}

void Parser::names(const std::string& name, std::vector<std::string>& values,
                   const std::string& help) {
  add_repeated(*app_, name, help, [&values](const std::string& text) {
    values.push_back(text);
  })->type_name("NAME");
}

void Parser::real(const std::string& name, double& value, double least, double most,
                  const std::string& help) {
  const auto parse = [=, &value](const std::string& text) {
    const auto number = parse_all<double>(text);
    if (!number || !(*number >= least && *number <= most)) {
      throw InputError(
          fmt::format("{}: '{}' is not a number from {} to {}", name, text, least, most));
    }
    value = *number;
  };
  const std::string full_help = value < least ? help : fmt::format("{} [{}]", help, value);
  add_value(*app_, name, full_help, parse)->type_name("X");
}

void Parser::text(const std::string& name, const std::string& shape, const std::string& help,
                  const std::function<void(const std::string&)>& store) {
  add_value(*app_, name, help, store)->type_name(shape);
}

void Parser::note(const std::string& name, bool& given) {
  app_->get_option(name)->each([&given](const std::string& /*text*/) { given = true; });
}

void Parser::exclusive(const std::string& one, const std::string& other) {
  app_->get_option(one)->excludes(app_->get_option(other));
}

void Parser::add_number(const std::string& name, std::uint64_t usual, std::uint64_t least,
                        std::uint64_t most, const std::string& help,
                        const std::function<void(std::uint64_t)>& store) {
  const auto parse = [=](const std::string& text) {
    const auto number = parse_whole_number(text);
    if (!number || *number < least || *number > most) {
      throw InputError(
          fmt::format("{}: '{}' is not a whole number from {} to {}", name, text, least, most));
    }
    store(*number);
  };
  const std::string full_help = usual < least ? help : fmt::format("{} [{}]", help, usual);
  add_value(*app_, name, full_help, parse)->type_name("N");
}

void Parser::add_choice(const std::string& name, const std::string& usual,
                        const std::vector<std::string>& words, const std::string& help,
                        const std::function<void(std::size_t)>& store) {
  const std::string choices = fmt::to_string(fmt::join(words, "|"));
  const auto parse = [=](const std::string& text) {
    const auto word = std::ranges::find(words, text);
    if (word == words.end()) {
      throw InputError(fmt::format("{}: '{}' is not one of {}", name, text, choices));
    }
    store(word - words.begin());
  };
  const std::string full_help = usual.empty() ? help : fmt::format("{} [{}]", help, usual);
  add_value(*app_, name, full_help, parse)->type_name(choices);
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

Command* parse_command_line(std::span<const std::unique_ptr<Command>> commands, int argc,
                            const char* const* argv) {
  CLI::App app("Shoots rays from the faces of a mesh, on the GPU or the CPU.", "rayface");
  app.require_subcommand(1);
  app.footer("'rayface COMMAND --help' lists a command's options.");
  Verbosity verbosity = Verbosity::normal;
  add_general_flags(app, verbosity);

  Command* chosen = nullptr;
  for (const std::unique_ptr<Command>& command : commands) {
    CLI::App& subcommand = *app.add_subcommand(command->name(), command->description());
    subcommand.footer("")->callback([&chosen, &command] { chosen = command.get(); });
    Parser parser(subcommand);
    command->add_options(parser);
    add_general_flags(subcommand, verbosity);
  }

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return nullptr;
  } catch (const CLI::ParseError& error) {
    throw InputError(usage_error(app, error));
  }
  set_verbosity(verbosity);
  return chosen;
}

}  // namespace rayface::cli
