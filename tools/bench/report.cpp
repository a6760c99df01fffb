#include "bench/report.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <vector>

namespace rayface::bench {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BackendFigures, device, rays_per_face, rays, hits, load_seconds,
                                   prepare_seconds, trace_seconds, scene_bytes, host_peak_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EmbreeFigures, version, mode, build_seconds, rays_per_second,
                                   hits, explained, unexplained)

namespace {

using Cells = std::vector<std::string>;

/// 1234567 as 1,234,567.
std::string grouped(std::uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

/// At least three significant digits, from 0.1 up.
std::string decimal(double number) {
  return number >= 100 ? grouped(std::llround(number)) : fmt::format("{:#.3g}", number);
}

/// A Markdown table that ends with the geometric means of its columns of rates.
class MarkdownTable {
 public:
  explicit MarkdownTable(std::span<const SceneFigures> scenes) : scenes_(scenes) {
    text("Scene", [](const SceneFigures& scene) { return scene.name; });
    columns_[0][1] = "---";
  }

  void text(const std::string& heading, const std::function<std::string(const SceneFigures&)>& of) {
    Cells& column = columns_.emplace_back(Cells{heading, "---:"});
    for (const SceneFigures& scene : scenes_) column.push_back(of(scene));
    column.emplace_back(columns_.size() == 1 ? "geometric mean" : "");
  }

  void rate(const std::string& heading, const std::function<double(const SceneFigures&)>& of) {
    text(heading, [&](const SceneFigures& scene) { return decimal(of(scene)); });
    double logarithms = 0;
    for (const SceneFigures& scene : scenes_) logarithms += std::log(of(scene));
    columns_.back().back() = decimal(std::exp(logarithms / scenes_.size()));
  }

  [[nodiscard]] std::string under(const std::string& title) const {
    std::string table = fmt::format("### {}\n\n", title);
    for (std::size_t row = 0; row < columns_[0].size(); ++row) {
      for (const Cells& column : columns_) table += fmt::format("| {} ", column[row]);
      table += "|\n";
    }
    return table;
  }

 private:
  std::span<const SceneFigures> scenes_;
  std::vector<Cells> columns_;
};

const BackendFigures& gpu_of(const SceneFigures& scene) { return scene.gpu.value(); }
const BackendFigures& cpu_of(const SceneFigures& scene) { return scene.cpu; }
const EmbreeFigures& embree_of(const SceneFigures& scene) { return scene.embree.value(); }

std::string backend_table(std::span<const SceneFigures> scenes, const char* kind,
                          const BackendFigures& (*of)(const SceneFigures&)) {
  MarkdownTable table(scenes);
  table.text("Triangles", [](const auto& s) { return grouped(s.triangles); });
  table.text("Rays a face", [&](const auto& s) { return grouped(of(s).rays_per_face); });
  table.text("Load, ms", [&](const auto& s) { return decimal(1e3 * of(s).load_seconds); });
  table.text("Prepare, ms", [&](const auto& s) { return decimal(1e3 * of(s).prepare_seconds); });
  table.text("Trace, ms", [&](const auto& s) { return decimal(1e3 * of(s).trace_seconds); });
  table.rate("Million rays/s", [&](const auto& s) { return of(s).rays_per_second() / 1e6; });
  table.text("Scene, bytes a triangle",
             [&](const auto& s) { return grouped(of(s).scene_bytes / s.triangles); });
  table.text("Host peak, bytes a triangle",
             [&](const auto& s) { return grouped(of(s).host_peak_bytes / s.triangles); });
  return table.under(fmt::format("{}: {}", kind, of(scenes[0]).device));
}

std::string embree_table(std::span<const SceneFigures> scenes) {
  MarkdownTable table(scenes);
  table.text("Fastest mode", [](const auto& s) { return embree_of(s).mode; });
  table.text("Build, ms", [](const auto& s) { return decimal(1e3 * embree_of(s).build_seconds); });
  table.rate("Million rays/s", [](const auto& s) { return embree_of(s).rays_per_second / 1e6; });
  table.rate("rayface ÷ Embree",
             [](const auto& s) { return s.cpu.rays_per_second() / embree_of(s).rays_per_second; });
  table.text("rayface's hits", [](const auto& s) { return grouped(s.cpu.hits); });
  table.text("Embree's hits", [](const auto& s) { return grouped(embree_of(s).hits); });
  table.text("Differ by a close call",
             [](const auto& s) { return grouped(embree_of(s).explained); });
  table.text("Differ otherwise", [](const auto& s) { return grouped(embree_of(s).unexplained); });
  return table.under(
      fmt::format("Embree {} on the CPU's threads and rays", embree_of(scenes[0]).version));
}

}  // namespace

std::string markdown_report(std::span<const SceneFigures> scenes) {
  std::vector<std::string> tables;
  if (scenes[0].gpu) tables.push_back(backend_table(scenes, "GPU", gpu_of));
  tables.push_back(backend_table(scenes, "CPU", cpu_of));
  if (scenes[0].embree) tables.push_back(embree_table(scenes));
  return fmt::to_string(fmt::join(tables, "\n"));
}

std::string json_report(std::span<const SceneFigures> scenes) {
  nlohmann::json report;
  for (const SceneFigures& scene : scenes) {
    nlohmann::json entry{{"name", scene.name},
                         {"faces", scene.faces},
                         {"triangles", scene.triangles},
                         {"cpu", scene.cpu},
                         {"faults", scene.faults}};
    if (scene.gpu) entry["gpu"] = *scene.gpu;
    if (scene.embree) entry["embree"] = *scene.embree;
    report.push_back(entry);
  }
  return report.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace rayface::bench
