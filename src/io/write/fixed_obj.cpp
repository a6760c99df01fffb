#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <string_view>
#include <system_error>

#include "backend/threads.hpp"
#include "check/report.hpp"
#include "io/read/mtl.hpp"
#include "io/read/records.hpp"
#include "io/read/source.hpp"
#include "io/read/text.hpp"
#include "rayface/check.hpp"

namespace rayface {
namespace {

namespace fs = std::filesystem;
using checking::Remedy;

/// An `f` record the other way round. It keeps its texture coordinates and its comment, but not its
/// vertex normals, which may point either way.
std::string turned_record(const read::Record& record) {
  std::vector<std::string_view> corners;
  std::string_view words = record.numbers();
  const std::string_view comment = record.rest.substr(words.size());
  for (auto word = read::take_word(words); !word.empty(); word = read::take_word(words)) {
    if (std::ranges::count(word, '/') == 2) word = word.substr(0, word.rfind('/'));
    corners.push_back(word.ends_with('/') ? word.substr(0, word.size() - 1) : word);
  }
  checking::turn_round(std::span(corners));
  return fmt::format("f {}{}{}", fmt::join(corners, " "), comment.empty() ? "" : " ", comment);
}

/// An `mtllib` record for a file in `folder`.
std::string moved_record(const read::Record& record, const fs::path& from, const fs::path& folder) {
  std::vector<std::string> names;
  for (const fs::path& file : read::find_libraries({std::string(record.name())}, from, names)) {
    // The library's own name stays, even if it is a link.
    names.push_back((fs::proximate(file.parent_path() / ".", folder / ".") / file.filename())
                        .lexically_normal());
  }
  return fmt::format("mtllib {}", fmt::join(names, " "));
}

/// A text with its records replaced by `replacement(record)`, where that has a value. An empty one
/// drops the record with its line end.
template <class Replacement>
std::string edited(std::string_view text, Replacement replacement) {
  std::string copy;
  copy.reserve(text.size());
  std::string_view uncopied = text;
  for (read::RecordReader reader(text); reader.advance();) {
    const std::optional<std::string> instead = replacement(reader.record());
    if (!instead) continue;
    const std::string_view record(reader.record().position, reader.unread().data());
    copy.append(uncopied.data(), record.data()).append(*instead);
    if (!instead->empty()) copy += record.substr(record.find_last_not_of("\r\n") + 1);
    uncopied = reader.unread();
  }
  return copy += uncopied;
}

/// The number of each part's first face, followed by the number of faces.
std::vector<std::size_t> first_faces(std::span<const std::string_view> parts) {
  std::vector<std::size_t> faces(parts.size() + 1);
  read::for_each_chunk(parts.size(), [&](std::size_t part) {
    std::size_t count = 0;
    for (read::RecordReader reader(parts[part]); reader.advance();) {
      if (reader.record().keyword == "f") ++count;
    }
    faces[part + 1] = count;
  });
  std::partial_sum(faces.begin(), faces.end(), faces.begin());
  return faces;
}

/// The parts of the mended copy of an OBJ text that lies in `from`.
std::vector<std::string> fixed_parts(const read::Text& text, std::span<const Remedy> remedies,
                                     const fs::path& from, const fs::path& folder) {
  const auto parts = read::split_between_records(text.view(), read::kChunkBytes);
  const std::vector<std::size_t> faces = first_faces(parts);
  if (faces.back() != remedies.size()) {
    throw InputError(fmt::format("{}: the file has {} faces, but the scene has {}", text.name(),
                                 faces.back(), remedies.size()));
  }
  std::error_code unknown;
  const bool has_moved = !fs::equivalent(from / ".", folder / ".", unknown);
  std::vector<std::string> copies(parts.size());
  read::for_each_chunk(parts.size(), [&](std::size_t part) {
    std::size_t face = faces[part];
    copies[part] =
        edited(parts[part], [&](const read::Record& record) -> std::optional<std::string> {
          if (record.keyword == "mtllib" && has_moved) return moved_record(record, from, folder);
          const Remedy remedy = record.keyword == "f" ? remedies[face++] : Remedy::keep;
          if (remedy == Remedy::keep) return std::nullopt;
          return remedy == Remedy::turn ? turned_record(record) : "";
        });
  });
  return copies;
}

}  // namespace

void write_fixed_obj(const Scene& scene, const CheckReport& report, const fs::path& source,
                     const fs::path& folder, OutputFile& file) {
  const std::vector<Remedy> remedies = checking::remedies_for(scene, report);
  const read::Source bytes(source);
  const read::Text text(bytes.name(), bytes.bytes());
  read::with_line_numbers(text, [&] {
    const std::vector<std::string> parts = with_threads(scene.options().threads, [&] {
      return fixed_parts(text, remedies, source.parent_path(), folder);
    });
    for (const std::string& part : parts) file.write(part);
  });
}

}  // namespace rayface
