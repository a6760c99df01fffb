#include "io/read/stl_screen.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "backend/reserve.hpp"
#include "io/read/fault.hpp"
#include "io/read/numbers.hpp"
#include "io/read/parts.hpp"
#include "io/read/records.hpp"
#include "io/read/text.hpp"

namespace rayface::read {
namespace {

/// The title of a binary file may start with `solid` too, so it is told by its size.
bool is_whole_binary(std::string_view bytes) {
  constexpr std::size_t kTitleBytes = 80;
  constexpr std::size_t kFacetBytes = 50;
  std::uint32_t facets = 0;
  if (bytes.size() < kTitleBytes + sizeof facets) return false;
  std::memcpy(&facets, &bytes[kTitleBytes], sizeof facets);
  return bytes.size() == kTitleBytes + sizeof facets + facets * kFacetBytes;
}

/// Some exporters write decimal commas, which can mean nothing else here.
double take_coordinate(std::string_view& words, const Record& record) {
  const std::string_view word = take_word(words);
  if (word.empty()) throw Fault(record.position, "a vertex needs 3 coordinates");
  std::optional<double> value = parse_number<double>(word);
  if (!value) {
    std::string with_point(word);
    std::ranges::replace(with_point, ',', '.');
    value = parse_number<double>(with_point);
  }
  if (value && std::isfinite(*value)) return *value;
  throw Fault(record.position, fmt::format("{} is not a finite number", quote(word)));
}

StlDetail read_part(std::string_view part) {
  StlDetail detail;
  for (RecordReader reader(part); reader.advance();) {
    const Record& record = reader.record();
    if (record.keyword == "solid") detail.solids.emplace_back(record.name());
    if (record.keyword != "vertex") continue;
    std::string_view words = record.rest;
    for (double& x : detail.vertices.emplace_back()) x = take_coordinate(words, record);
  }
  return detail;
}

void require_end(std::string_view text) {
  std::string_view tail = text.substr(std::min(text.rfind("endsolid"), text.size()));
  if (cut_line(tail).empty() || tail.find("facet") != std::string_view::npos) {
    throw Fault(text.data() + text.size(), "the file ends before 'endsolid'");
  }
}

StlDetail screen(std::string_view text) {
  require_end(text);
  const std::vector<std::string_view> parts = split_between_records(text, kPartBytes);
  std::vector<StlDetail> details(parts.size());
  for_each_part(parts.size(), [&](std::size_t i) { details[i] = read_part(parts[i]); });

  std::size_t vertex_count = 0;
  for (const StlDetail& part : details) vertex_count += part.vertices.size();
  StlDetail whole;
  reserve_paged_in(whole.vertices, vertex_count);
  for (const StlDetail& part : details) {
    whole.solids.insert(whole.solids.end(), part.solids.begin(), part.solids.end());
    whole.vertices.insert(whole.vertices.end(), part.vertices.begin(), part.vertices.end());
  }
  return whole;
}

}  // namespace

StlDetail screen_stl(const Source& source) {
  if (is_whole_binary(source.bytes())) return {};
  const Text text(source.name(), source.bytes());
  if (!trim(text.view()).starts_with("solid") || text.looks_binary()) {
    throw InputError(source.name() + ": this is neither an STL text nor a whole binary STL file");
  }
  return locating_faults(text, [&] { return screen(text.view()); });
}

}  // namespace rayface::read
