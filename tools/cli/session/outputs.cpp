#include "session/outputs.hpp"

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "console/wording.hpp"
#include "ranks/launcher.hpp"

namespace rayface::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kStandardOutput = "/dev/stdout";
constexpr std::size_t kPreviewRows = 20;

/// A name without an extension passes, as devices and pipes have none.
void require_extension(const fs::path& path, const std::vector<std::string_view>& known) {
  const std::string extension = extension_of(path);
  if (extension.empty() || std::ranges::find(known, extension) != known.end()) return;
  throw InputError(
      fmt::format("{}: the name must end in {}", path.string(), fmt::join(known, " or ")));
}

/// Whether writing to one path would spoil a file at the other. Devices and pipes can be shared.
bool same_file(const fs::path& one, const fs::path& other) {
  std::error_code unknown;
  if (fs::exists(one, unknown)) {
    return fs::is_regular_file(one, unknown) && fs::equivalent(one, other, unknown);
  }
  const auto place = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path), unknown);
  };
  return place(one) == place(other) && !unknown;
}

/// A reader that has seen enough, as `head` has, costs the user none of the other files. Returns
/// whether all was written.
template <typename Write>
bool unless_reader_left(Write write) {
  try {
    write();
    return true;
  } catch (const ClosedPipeError& error) {
    spdlog::debug("{}", error.what());
    return false;
  }
}

}  // namespace

std::string extension_of(const fs::path& path) {
  std::string extension = path.extension();
  for (char& letter : extension) letter = std::tolower(static_cast<unsigned char>(letter));
  return extension;
}

Result as_result(Table table) {
  const std::uint64_t rows = table.row_count();
  return {rows, [table = std::move(table)](auto format, OutputFile& file, const auto& csv) {
            format == ".npz" ? write_npz(table, file) : write_csv(table, file, csv);
          }};
}

Outputs::Outputs(const CommonOptions& options) : options_(&options) {
  for (const fs::path& path : options.output_files) add_result(path);
  if (options.output_files.empty() && options.offer.prints_csv) {
    const bool on_terminal = ::isatty(STDOUT_FILENO) != 0 && !output_goes_to_launcher();
    on_terminal ? add_preview() : add_result(kStandardOutput);
  }
  if (!options.stats_file.empty()) {
    require_extension(options.stats_file, {".json"});
    stats_ = open(options.stats_file);
  }
}

OutputFile& Outputs::add(const fs::path& path, std::string_view extension) {
  require_extension(path, {extension});
  return results_.emplace_back(open(path));
}

void Outputs::spare(const fs::path& input) const {
  const fs::path source = input == "-" ? "/dev/stdin" : input;
  for (const fs::path& path : taken_paths_) {
    if (input.empty() || !same_file(path, source)) continue;
    throw InputError(fmt::format("{}: this is an input, and is never overwritten", path.string()));
  }
}

void Outputs::append(const Result& part) {
  bool is_wanted = stats_.has_value();
  for (const auto& write : writers_) is_wanted |= unless_reader_left([&] { write(part); });
  if (!is_wanted) throw ClosedPipeError("nobody reads the rest of the result");
}

void Outputs::publish(const Result& result) {
  for (const auto& write : writers_) unless_reader_left([&] { write(result); });
  for (OutputFile& file : results_) file.commit();
}

void Outputs::publish(const RunStats& stats) {
  if (!stats_) return;
  unless_reader_left([&] { write_stats(stats, *stats_); });
  stats_->commit();
}

void Outputs::print(std::string_view report) const {
  const bool is_taken = std::ranges::any_of(taken_paths_, [](const fs::path& path) {
    return path == kStandardOutput || same_file(path, kStandardOutput);
  });
  OutputFile stream(is_taken ? "/dev/stderr" : kStandardOutput);
  unless_reader_left([&] { stream.write(report); });
  stream.commit();
}

void Outputs::add_result(const fs::path& path) {
  require_extension(path, options_->offer.formats);
  OutputFile& file = results_.emplace_back(open(path));
  const std::string format = extension_of(path);
  takes_parts_ = takes_parts_ && (format.empty() || format == ".csv");
  writers_.emplace_back([this, &file, format](const Result& result) {
    result.write(format, file, {.threads = options_->scene.threads});
  });
}

void Outputs::add_preview() {
  takes_parts_ = false;
  OutputFile& terminal = results_.emplace_back(open(kStandardOutput));
  writers_.emplace_back([&terminal](const Result& result) {
    result.write(".csv", terminal, {.max_rows = kPreviewRows});
    if (result.csv_rows <= kPreviewRows) return;
    terminal.write(fmt::format("... and {}. To get them all, add -o FILE.csv or a pipe.\n",
                               counted(result.csv_rows - kPreviewRows, "more row")));
  });
}

OutputFile Outputs::open(const fs::path& path) {
  const fs::path place = path == "-" ? kStandardOutput : path;
  if (same_file(place, options_->scene_source())) {
    throw InputError(fmt::format("{}: this is the scene, and is never overwritten", path.string()));
  }
  if (std::ranges::any_of(taken_paths_,
                          [&](const auto& taken) { return same_file(place, taken); })) {
    throw InputError(fmt::format("{}: two outputs would go to this one file", path.string()));
  }
  taken_paths_.push_back(place);
  try {
    return OutputFile(place);
  } catch (const OutputError& error) {
    throw InputError(error.what());  // Nothing has run yet: it is the usage that is wrong.
  }
}

}  // namespace rayface::cli
