#pragma once

#include <filesystem>
#include <functional>
#include <list>
#include <optional>
#include <string_view>
#include <vector>

#include "rayface/output_file.hpp"
#include "rayface/write.hpp"
#include "session/common_options.hpp"

namespace rayface::cli {

/// A path's extension in lower case, with its dot.
[[nodiscard]] std::string extension_of(const std::filesystem::path& path);

/// What a command has computed, ready to be written.
struct Result {
  /// The lines that follow the header in its CSV.
  std::uint64_t csv_rows;
  /// Takes one of the command's formats, or an empty one for CSV.
  std::function<void(std::string_view format, OutputFile&, const CsvOptions&)> write;
};

[[nodiscard]] Result as_result(Table table);

/// The files of one run. They are opened before the work, so that a bad path costs no time, and no
/// result appears until all are written. A path that cannot be used is an InputError.
class Outputs {
 public:
  /// Opens the files of `--stats` and `-o`, or standard output for want of the latter.
  explicit Outputs(const CommonOptions& options);

  /// Opens one more result, for the caller to fill. Its name must have this extension or none.
  [[nodiscard]] OutputFile& add(const std::filesystem::path& path, std::string_view extension);

  /// Throws if an output would overwrite one more input. Call it once all outputs are added.
  void spare(const std::filesystem::path& input) const;

  /// Whether every `-o` is whole CSV, which can be written in parts.
  [[nodiscard]] bool takes_parts() const { return takes_parts_; }
  /// Writes a part of the result but the last. Throws ClosedPipeError if the rest is of no use.
  void append(const Result& part);

  /// Writes the result in the format of each `-o`, and puts all results in place.
  void publish(const Result& result);
  /// Writes the file of `--stats`, if there is one, and puts it in place.
  void publish(const RunStats& stats);
  /// Writes a report for people to standard output, or to standard error if a result goes there.
  void print(std::string_view report) const;

 private:
  void add_result(const std::filesystem::path& path);
  void add_preview();
  OutputFile open(const std::filesystem::path& path);

  const CommonOptions* options_;
  std::vector<std::filesystem::path> taken_paths_;
  /// A list, because the writers keep references into it.
  std::list<OutputFile> results_;
  std::vector<std::function<void(const Result&)>> writers_;
  std::optional<OutputFile> stats_;
  bool takes_parts_ = true;
};

}  // namespace rayface::cli
