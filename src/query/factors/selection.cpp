#include "query/factors/selection.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include "rayface/error.hpp"

namespace rayface::factors {
namespace {

/// A name such as `wall[2]` must match itself, although it reads as a pattern.
bool matches(const std::string& pattern, const std::string& name) {
  return pattern == name || ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

/// `matcher(pattern)` returns a test for the numbers below `count`.
template <class Matcher>
std::vector<bool> select(std::span<const std::string> patterns, std::size_t count, const char* kind,
                         Matcher matcher) {
  std::vector<bool> selected(count);
  for (const std::string& pattern : patterns) {
    const auto is_match = matcher(pattern);
    bool found = false;
    for (std::size_t i = 0; i < count; ++i) {
      if (!is_match(i)) continue;
      selected[i] = true;
      found = true;
    }
    if (!found) throw InputError(fmt::format("'{}' matches no {}", pattern, kind));
  }
  return selected;
}

/// A test for faces that tries each distinct name only once.
auto label_matcher(const std::string& pattern, const Labels& labels) {
  std::vector<bool> matching(labels.names.size());
  for (std::size_t i = 0; i < matching.size(); ++i) matching[i] = matches(pattern, labels.names[i]);
  return [&labels, matching](std::size_t face) {
    return !labels.of_face.empty() && matching[labels.of_face[face]];
  };
}

}  // namespace

std::vector<bool> select_names(std::span<const std::string> patterns,
                               std::span<const std::string> names) {
  return select(patterns, names.size(), "surface's name", [&](const std::string& pattern) {
    return [&](std::size_t i) { return matches(pattern, names[i]); };
  });
}

std::vector<bool> select_faces(std::span<const std::string> patterns, const Mesh& mesh,
                               std::size_t faces) {
  const auto matcher = [&](const std::string& pattern) {
    return [&pattern, object = label_matcher(pattern, mesh.objects),
            group = label_matcher(pattern, mesh.groups),
            material = label_matcher(pattern, mesh.materials)](std::size_t face) {
      return object(face) || group(face) || material(face) ||
             matches(pattern, std::to_string(face));
    };
  };
  return select(patterns, faces, "face's number, object, group or material", matcher);
}

}  // namespace rayface::factors
