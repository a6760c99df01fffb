#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <string_view>
#include <system_error>

#include "check/findings.hpp"
#include "check/turn_round.hpp"
#include "rayface/check.hpp"
#include "read/fault.hpp"
#include "read/libraries.hpp"
#include "read/records.hpp"
#include "read/source.hpp"
#include "read/text.hpp"

namespace rayface {
namespace {

namespace fs = std::filesystem;
using checking::turn_round;

enum class Remedy : std::uint8_t { keep, turn, drop };

std::vector<Remedy> remedies_for(const Scene& scene, const CheckReport& report) {
  checking::require_report_of(scene, report);
  const bool flip = scene.options().flip;
  std::vector<Remedy> remedies(scene.mesh().face_count(), flip ? Remedy::turn : Remedy::keep);
  for (const Finding& finding : report.findings) {
    for (const std::uint32_t face : finding.faces) {
      if (finding.flaw == Flaw::inside_out || finding.flaw == Flaw::reversed) {
        remedies[face] = flip ? Remedy::keep : Remedy::turn;
      }
      if (finding.flaw == Flaw::duplicate) remedies[face] = Remedy::drop;
    }
  }
  return remedies;
}

/// Keeps the names that are still in use, in the order of their first use.
Labels labels_of_kept(const Labels& labels, std::span<const Remedy> remedies) {
  constexpr std::uint32_t kUnused = ~0U;
  Labels kept;
  std::vector<std::uint32_t> new_index(labels.names.size(), kUnused);
  for (std::size_t face = 0; face < labels.of_face.size(); ++face) {
    if (remedies[face] == Remedy::drop) continue;
    std::uint32_t& index = new_index[labels.of_face[face]];
    if (index == kUnused) {
      index = kept.names.size();
      kept.names.push_back(labels.names[labels.of_face[face]]);
    }
    kept.of_face.push_back(index);
  }
  return kept;
}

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
  turn_round(std::span(corners));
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

/// Copies a text, with some of its records replaced.
class Editor {
 public:
  Editor(std::string_view text, OutputFile& file) : uncopied_(text), file_(&file) {}

  /// Replaces the reader's record, or for an empty text drops it with its line end.
  void replace(const read::RecordReader& reader, std::string_view text) {
    const std::string_view record(reader.record().position, reader.unread().data());
    copy({uncopied_.data(), record.data()});
    copy(text);
    if (!text.empty()) copy(record.substr(record.find_last_not_of("\r\n") + 1));
    uncopied_ = reader.unread();
  }

  void finish() {
    file_->write(pending_);
    file_->write(uncopied_);
  }

 private:
  void copy(std::string_view text) {
    constexpr std::size_t kWriteBytes = 1 << 20;
    if (pending_.size() + text.size() > kWriteBytes) {
      file_->write(std::exchange(pending_, {}));
      file_->write(text);
    } else {
      pending_ += text;
    }
  }

  std::string_view uncopied_;
  OutputFile* file_;
  std::string pending_;
};

}  // namespace

Mesh fixed_mesh(const Scene& scene, const CheckReport& report) {
  const std::vector<Remedy> remedies = remedies_for(scene, report);
  const Mesh& mesh = scene.mesh();
  Mesh fixed = mesh;
  fixed.corners.clear();
  fixed.face_starts = {0};
  fixed.parents.clear();
  for (std::size_t face = 0; face < mesh.face_count(); ++face) {
    if (remedies[face] == Remedy::drop) {
      if (face >= mesh.face_count() - mesh.blocker_count) --fixed.blocker_count;
      continue;
    }
    const auto corners = mesh.face(face);
    fixed.corners.insert(fixed.corners.end(), corners.begin(), corners.end());
    if (remedies[face] == Remedy::turn) turn_round(std::span(fixed.corners).last(corners.size()));
    fixed.face_starts.push_back(fixed.corners.size());
  }
  for (Labels* labels : {&fixed.objects, &fixed.groups, &fixed.materials}) {
    *labels = labels_of_kept(*labels, remedies);
  }
  return fixed;
}

void write_fixed_obj(const Scene& scene, const CheckReport& report, const fs::path& source,
                     const fs::path& folder, OutputFile& file) {
  const std::vector<Remedy> remedies = remedies_for(scene, report);
  const read::Source bytes(source);
  const read::Text text(bytes.name(), bytes.bytes());
  std::error_code unknown;
  const bool has_moved = !fs::equivalent(source.parent_path() / ".", folder / ".", unknown);

  Editor editor(text.view(), file);
  std::size_t faces = 0;
  read::locating_faults(text, [&] {
    for (read::RecordReader reader(text.view()); reader.advance();) {
      const read::Record& record = reader.record();
      if (record.keyword == "mtllib" && has_moved) {
        editor.replace(reader, moved_record(record, source.parent_path(), folder));
      }
      if (record.keyword != "f" || ++faces > remedies.size()) continue;
      if (remedies[faces - 1] == Remedy::turn) editor.replace(reader, turned_record(record));
      if (remedies[faces - 1] == Remedy::drop) editor.replace(reader, "");
    }
  });
  if (faces != remedies.size()) {
    throw InputError(fmt::format("{}: the file has {} faces, but the scene has {}", text.name(),
                                 faces, remedies.size()));
  }
  editor.finish();
}

}  // namespace rayface
