#include "solve/conditions.hpp"

#include <unicode/normalizer2.h>

#include <array>
#include <cmath>
#include <unordered_map>

#include "rayface/error.hpp"
#include "solve/exchange.hpp"
#include "solve/listing.hpp"
#include "solve/optical_properties.hpp"

namespace rayface::solve {
namespace {

/// The name of the condition for all surfaces that have none of their own.
constexpr const char* kAllOthers = "*";

/// Its keys are `composed`.
using IndexOfName = std::unordered_map<std::string, std::uint32_t>;

/// One program saves `ü` as one character and another as two. Unicode's NFC makes them equal.
std::string composed(const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  // ICU makes it once too, but where ThreadSanitizer cannot see.
  static const icu::Normalizer2* const nfc = icu::Normalizer2::getNFCInstance(status);
  std::string result;
  icu::StringByteSink sink(&result);
  nfc->normalizeUTF8(0, name, sink, nullptr, status);
  return result;
}

struct Naming {
  GroupBy by;
  const char* word;
};

constexpr std::array<Naming, 4> kNamings{{{GroupBy::face, "face"},
                                          {GroupBy::object, "object"},
                                          {GroupBy::group, "group"},
                                          {GroupBy::material, "material"}}};

/// How the conditions fit the mesh if they name surfaces in one way.
struct Match {
  Naming naming;
  std::vector<std::uint32_t> of_face{};
  std::vector<std::string> unknown{}, missing{};

  [[nodiscard]] bool is_whole() const { return unknown.empty() && missing.empty(); }
  [[nodiscard]] auto faults() const { return std::pair(unknown.size(), missing.size()); }
};

IndexOfName index_names(std::span<const Condition> conditions) {
  IndexOfName index;
  std::vector<std::string> repeated;
  for (std::uint32_t i = 0; i < conditions.size(); ++i) {
    const std::string& name = conditions[i].surface;
    if (const auto fault = find_fault(conditions[i])) throw InputError(*fault);
    if (!index.emplace(composed(name), i).second) repeated.push_back(name);
  }
  if (repeated.empty()) return index;
  std::ranges::sort(repeated);
  repeated.erase(std::unique(repeated.begin(), repeated.end()), repeated.end());
  throw InputError(fmt::format("the conditions repeat {}", listing(repeated)));
}

Text face_numbers(const Mesh& mesh) {
  std::vector<std::uint32_t> of_face(mesh.face_count());
  for (std::size_t face = 0; face < of_face.size(); ++face)
    of_face[face] = original_face(mesh, face);
  std::vector<std::string> names(of_face.back() + std::size_t{1});
  for (std::size_t number = 0; number < names.size(); ++number)
    names[number] = std::to_string(number);
  return {Values(std::move(names)), Values(std::move(of_face))};
}

/// For each face, whether heat reaches it.
std::vector<bool> faces_taking_part(const Scene& scene, bool two_sided) {
  const std::span<const double> open_areas = scene.open_areas(two_sided);
  std::vector<bool> takes_part(scene.mesh().face_count());
  for (std::size_t row = 0; row < exchange_rows(scene.mesh(), two_sided); ++row) {
    if (open_areas[row] > 0) takes_part[two_sided ? row / 2 : row] = true;
  }
  return takes_part;
}

Match match(const Mesh& mesh, const std::vector<bool>& takes_part,
            std::span<const Condition> conditions, const IndexOfName& index, Naming naming) {
  const Text surfaces =
      naming.by == GroupBy::face ? face_numbers(mesh) : surface_of_face(mesh, naming.by);
  const std::uint32_t of_others = index.contains(kAllOthers) ? index.at(kAllOthers) : kNoCondition;
  std::vector<std::uint32_t> of_surface;
  std::vector<bool> used(conditions.size());
  for (const std::string& name : surfaces.names.view()) {
    const auto found = index.find(composed(name));
    of_surface.push_back(found == index.end() ? of_others : found->second);
    if (found != index.end()) used[found->second] = true;
  }

  Match result{naming};
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    if (!used[i] && i != of_others) result.unknown.push_back(conditions[i].surface);
  }
  std::vector<bool> listed(of_surface.size());
  for (std::size_t face = 0; face < mesh.face_count(); ++face) {
    const std::uint32_t surface = surfaces.of_row[face];
    result.of_face.push_back(of_surface[surface]);
    if (of_surface[surface] != kNoCondition || !takes_part[face] || listed[surface]) continue;
    listed[surface] = true;
    result.missing.push_back(surfaces[face]);
  }
  return result;
}

[[noreturn]] void refuse(const Match& match) {
  std::vector<std::string> causes;
  if (!match.unknown.empty()) {
    causes.push_back(
        fmt::format("unknown in the scene: {} {}", match.naming.word, listing(match.unknown)));
  }
  if (!match.missing.empty()) {
    causes.push_back(fmt::format("missing from the conditions: {} {}", match.naming.word,
                                 listing(match.missing)));
  }
  // The readers spell out bytes that are not UTF-8, such as those of Excel's plain CSV.
  const auto is_spelt_out = [](const std::string& name) {
    return name.find("\\x") != std::string::npos;
  };
  if (std::ranges::any_of(match.unknown, is_spelt_out))
    causes.emplace_back("save them as CSV UTF-8");
  if (match.unknown.empty()) causes.emplace_back("a row named * holds for all others");
  throw InputError(fmt::to_string(fmt::join(causes, "; ")));
}

}  // namespace

std::optional<std::string> find_fault(const Condition& condition) {
  const auto fault = [&](std::string_view cause) {
    return fmt::format("surface '{}' {}", condition.surface, cause);
  };
  const auto& [surface, emissivity, temperature, flux] = condition;
  if (temperature && flux) return fault("has both a temperature and a flux: give one");
  if (!temperature && !flux) return fault("needs a temperature or a flux; 0 is an insulated wall");
  if (!(emissivity >= 0 && emissivity <= 1)) {
    return fault(fmt::format("has an emissivity of {}, which must be from 0 to 1", emissivity));
  }
  if (temperature && !(*temperature >= 0 && *temperature <= kMaxTemperature)) {
    return fault(fmt::format("has a temperature of {} K, which must be from 0 to {:g}",
                             *temperature, kMaxTemperature));
  }
  if (flux && !std::isfinite(*flux)) return fault("has a flux that is not finite");
  if (flux && *flux != 0 && emissivity == 0)
    return fault("cannot have a flux with an emissivity of 0");
  return std::nullopt;
}

std::vector<std::uint32_t> assign_conditions(const Scene& scene,
                                             std::span<const Condition> conditions,
                                             std::optional<GroupBy> by, bool two_sided) {
  const IndexOfName index = index_names(conditions);
  std::vector<Match> matches;
  matches.reserve(kNamings.size());
  const std::vector<bool> takes_part = faces_taking_part(scene, two_sided);
  for (const Naming naming : kNamings) {
    matches.push_back(match(scene.mesh(), takes_part, conditions, index, naming));
  }
  const Match& chosen = *std::ranges::min_element(
      matches, {}, [by](const Match& one) { return std::pair(one.faults(), one.naming.by != by); });
  if (!chosen.is_whole()) refuse(chosen);
  if (chosen.naming.by == by) return chosen.of_face;

  // Any small number is a face's, so numbers are in doubt if even one of them is also a name.
  const std::size_t named = conditions.size() - index.count(kAllOthers);
  for (const Match& other : matches) {
    const bool fits =
        other.is_whole() || (chosen.naming.by == GroupBy::face && other.unknown.size() < named);
    if (!fits || other.of_face == chosen.of_face) continue;
    throw InputError(fmt::format("the conditions may name {}s or {}s: say which with --by",
                                 chosen.naming.word, other.naming.word));
  }
  return chosen.of_face;
}

}  // namespace rayface::solve
