#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "rayface/count.hpp"
#include "rayface/output_file.hpp"
#include "rayface/scene.hpp"
#include "rayface/table.hpp"

// The writers throw OutputError, and leave it to the caller to commit the file. The same result
// always gives the same bytes.

namespace rayface {

struct CsvOptions {
  /// The most threads to use, or 0 for all cores.
  unsigned threads = 0;
  /// Rows past this many are left out.
  std::size_t max_rows = std::numeric_limits<std::size_t>::max();
};

/// Writes a header line and a line for each row. Doubles take the shortest form that reads back
/// exactly. Text that a spreadsheet would run as a formula gets a leading apostrophe.
void write_csv(const Table& table, OutputFile& file, const CsvOptions& options = {});

/// Writes a NumPy archive with an array for each column. It needs no pickle.
void write_npz(const Table& table, OutputFile& file);

/// Writes a NumPy matrix of int32 in row-major pieces, such as CountOptions::per_ray hands out.
class NpyStream {
 public:
  /// Throws at once if the disk has no room for the matrix. The file must outlive the stream.
  NpyStream(OutputFile& file, std::uint64_t rows, std::uint64_t columns);

  void append(std::span<const std::int32_t> values);
  /// Throws unless the pieces have filled the matrix exactly.
  void finish() const;

 private:
  OutputFile* file_;
  std::uint64_t size_;
  std::uint64_t written_ = 0;
};

/// "auto", "cuda" or "cpu".
[[nodiscard]] const char* backend_name(Backend backend);

/// What a run did and how long it took.
struct RunStats {
  struct Phase {
    std::string name;
    double seconds = 0;
  };

  Backend backend = Backend::cpu;
  std::string device;
  std::uint64_t faces = 0;
  /// All the rays that were traced.
  std::uint64_t rays = 0;
  LaunchStats launch_stats;
  std::uint64_t memory_bytes = 0;
  std::vector<Phase> phases;
};

/// Writes one JSON object, with the phases under `seconds`.
void write_stats(const RunStats& stats, OutputFile& file);

}  // namespace rayface
