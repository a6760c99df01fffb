#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "backend/host_memory.hpp"
#include "io/read/binary.hpp"
#include "io/read/formats.hpp"
#include "io/read/mesh_builder.hpp"
#include "io/read/numbers.hpp"

namespace rayface::read {
namespace {

/// A mesh of so many triangles, each with three vertices of its own. If there are no `vertices`
/// yet, they are still to be set.
Mesh separate_triangles(std::string_view name, std::size_t count,
                        std::vector<Point> vertices = {}) {
  Mesh mesh = allocate_mesh(name, {3 * count - vertices.size(), count, 3 * count});
  if (!vertices.empty()) mesh.vertices = std::move(vertices);
  std::iota(mesh.corners.begin(), mesh.corners.end(), 0);
  for (std::size_t face = 0; face <= count; ++face) mesh.face_starts[face] = 3 * face;
  return mesh;
}

constexpr std::size_t kTitleBytes = 80;
constexpr std::size_t kHeaderBytes = kTitleBytes + sizeof(std::uint32_t);
/// A normal, three vertices and two spare bytes.
constexpr std::size_t kFacetBytes = 50;

/// The normal for `place` 0, and then the vertices.
Point vector_in(const char* facet, std::size_t place) {
  const auto [x, y, z] = load<std::array<float, 3>>(facet + place * 3 * sizeof(float));
  return {x, y, z};
}

std::size_t declared_facets(std::string_view bytes) {
  return load<std::uint32_t>(&bytes[kTitleBytes]);
}

/// Tells a facet from padding, text or noise, by a normal of length 1 or 0.
bool starts_with_facet(std::string_view bytes) {
  if (bytes.size() < kFacetBytes || bytes.find_first_not_of('\0') >= kFacetBytes) return false;
  const auto [x, y, z] = vector_in(bytes.data(), 0);
  const double length = std::hypot(x, y, z);
  return length == 0 || std::abs(length - 1) < 0.01;
}

/// Exporters that cannot seek back leave the count at 0 or -1, and others append facets or bytes.
/// A count that is too high cannot be told from a file that was cut.
std::size_t count_facets(const std::string& name, std::string_view bytes) {
  const std::size_t declared = declared_facets(bytes);
  const std::string_view body = bytes.substr(kHeaderBytes);
  const std::size_t held = body.size() / kFacetBytes;
  const bool is_unset = declared == 0 || declared == std::uint32_t{0xFFFF'FFFF};
  if (!is_unset && declared > held) {
    fail(name, fmt::format("the file is cut short: it holds {} of {} facets", held, declared));
  }
  if (!is_unset && !starts_with_facet(body.substr(declared * kFacetBytes))) {
    const std::string_view rest = body.substr(declared * kFacetBytes);
    if (rest.size() >= kFacetBytes && rest.find_first_not_of('\0') != std::string_view::npos) {
      warn(name, fmt::format("skipped {} bytes after the last facet", rest.size()));
    }
    return declared;
  }
  if (body.find_first_not_of("\r\n\x1A", held * kFacetBytes) != std::string_view::npos) {
    fail(name, "the file is cut short: it ends inside a facet");
  }
  if (!is_unset)
    warn(name, fmt::format("read {} facets, though the header says {}", held, declared));
  return held;
}

Mesh read_binary(const std::string& name, std::string_view bytes) {
  if (bytes.size() < kHeaderBytes) fail(name, "the file is too short for binary STL");
  constexpr std::size_t kFacetsPerChunk = kChunkBytes / kFacetBytes;
  const std::size_t count = count_facets(name, bytes);
  Mesh mesh = separate_triangles(name, count);
  std::vector<double> reaches((count + kFacetsPerChunk - 1) / kFacetsPerChunk);
  for_each_chunk(reaches.size(), [&](std::size_t chunk) {
    const std::size_t first = 3 * chunk * kFacetsPerChunk;
    const std::size_t end = std::min(first + 3 * kFacetsPerChunk, 3 * count);
    for (std::size_t i = first; i < end; ++i) {
      mesh.vertices[i] = vector_in(&bytes[kHeaderBytes + i / 3 * kFacetBytes], 1 + i % 3);
    }
    reaches[chunk] = finite_reach(name, mesh, first, end);
  });
  warn_if_rounded(name, mesh, std::ranges::max(reaches));
  return mesh;
}

/// What a run of whole facets holds.
struct TextChunk {
  std::vector<Point> vertices;
  /// Their faces are numbered from the start of the chunk.
  std::vector<LabelRun> solids;
  /// Whether its last keyword is `endsolid`.
  bool is_closed = false;
};

/// Goes by keywords alone, since exporters differ on letter case and on where lines end.
class TextParser {
 public:
  explicit TextParser(std::string_view chunk) : unread_(chunk) {}

  TextChunk parse() && {
    for (auto word = take_token(unread_); !word.empty(); word = take_token(unread_)) {
      if (is_keyword(word, "vertex")) {
        add_vertex(word.data());
      } else if (is_keyword(word, "facet")) {
        end_facet();
        facet_ = word.data();
        chunk_.is_closed = false;
      } else if (is_keyword(word.substr(0, 5), "solid")) {  // The name may follow without a blank.
        end_facet();
        unread_ = {word.data() + 5, unread_.end()};
        chunk_.solids.push_back({chunk_.vertices.size() / 3, valid_utf8(take_name())});
        chunk_.is_closed = false;
      } else if (is_keyword(word.substr(0, 8), "endsolid") ||
                 (is_keyword(word, "end") && is_keyword(take_word(unread_), "solid"))) {
        end_facet();
        cut_line(unread_);
        chunk_.is_closed = true;
      } else if (word.starts_with('#')) {
        cut_line(unread_);
      }
    }
    end_facet();
    return std::move(chunk_);
  }

 private:
  void add_vertex(const char* position) {
    if (facet_ == nullptr) throw ParseError(position, "the vertex is outside any facet");
    if (++corners_ > 3) throw ParseError(position, "the facet has more than 3 vertices");
    for (double& x : chunk_.vertices.emplace_back()) x = take_coordinate(unread_, position);
  }

  void end_facet() {
    if (facet_ != nullptr && corners_ < 3) {
      throw ParseError(facet_, fmt::format("the facet has {} of its 3 vertices", corners_));
    }
    facet_ = nullptr;
    corners_ = 0;
  }

  /// The rest of the line, unless the first facet stands on it too.
  std::string_view take_name() {
    constexpr std::string_view kNoBreakSpace = "\u00A0";
    if (unread_.starts_with(kNoBreakSpace)) unread_.remove_prefix(kNoBreakSpace.size());
    std::string_view rest = unread_;
    std::string_view line = cut_line(rest);
    line = line.substr(0, lower_case(line).find("facet normal"));
    unread_.remove_prefix(line.size());
    return Record{.rest = line}.name();
  }

  std::string_view unread_;
  TextChunk chunk_;
  /// Where the open facet starts, and how many vertices it has so far.
  const char* facet_ = nullptr;
  int corners_ = 0;
};

std::vector<std::string_view> split_before_facets(std::string_view text, std::size_t chunk_bytes) {
  std::vector<std::string_view> chunks;
  while (!text.empty()) {
    std::string_view rest = text.substr(std::min(chunk_bytes, text.size()));
    for (std::string_view words; !rest.empty() && !is_keyword(take_word(words), "facet");) {
      cut_line(rest);
      words = rest;
    }
    chunks.push_back(text.substr(0, text.size() - rest.size()));
    text = rest;
  }
  return chunks;
}

Mesh read_text(const Text& text, std::size_t chunk_bytes) {
  const std::vector<std::string_view> texts = split_before_facets(text.view(), chunk_bytes);
  std::vector<Point> vertices;
  LabelBuilder objects;
  bool is_closed = false;
  for (std::size_t first = 0; first < texts.size(); first += kChunksAtOnce) {
    std::vector<TextChunk> chunks(std::min(kChunksAtOnce, texts.size() - first));
    for_each_chunk(chunks.size(),
                   [&](std::size_t i) { chunks[i] = TextParser(texts[first + i]).parse(); });
    if (first == 0) {
      // Facets are alike, so room for a tenth more than these suggest spares a second copy.
      std::size_t likely = 0;
      for (const TextChunk& chunk : chunks) likely += chunk.vertices.size();
      likely = likely * texts.size() / chunks.size() * 11 / 10;
      require_memory_for(text.name(), likely * sizeof(Point));
      reserve_paged_in(vertices, likely);
    }
    for (const TextChunk& chunk : chunks) {
      for (const LabelRun& run : chunk.solids)
        objects.start(vertices.size() / 3 + run.first_face, run.name);
      vertices.insert(vertices.end(), chunk.vertices.begin(), chunk.vertices.end());
    }
    is_closed = chunks.back().is_closed;
  }
  if (!is_closed) throw ParseError(text.view().end(), "the file ends before 'endsolid'");

  const std::size_t count = vertices.size() / 3;
  Mesh mesh = separate_triangles(text.name(), count, std::move(vertices));
  mesh.objects = std::move(objects).finish(mesh.face_count());
  return mesh;
}

}  // namespace

Mesh read_stl(const std::string& name, std::string_view bytes, std::size_t chunk_bytes) {
  // The title of a binary file may start with `solid` too, so that word decides nothing.
  if (bytes.size() >= kHeaderBytes &&
      bytes.size() == kHeaderBytes + declared_facets(bytes) * kFacetBytes) {
    return read_binary(name, bytes);
  }
  const Text text(name, bytes);
  const bool has_loop = text.view().substr(0, 512).find("outer loop") != std::string_view::npos;
  if (text.looks_binary() && !has_loop) return read_binary(name, bytes);
  return with_line_numbers(text, [&] { return read_text(text, chunk_bytes); });
}

}  // namespace rayface::read
