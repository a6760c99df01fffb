// Enumerations, which Python spells as strings.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "rayface/query.hpp"
#include "rayface/scene.hpp"
#include "rayface/surfaces.hpp"
#include "rayface/up.hpp"

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)
namespace nanobind::detail {

template <class Enum>
bool find_choice(handle source, std::span<const char* const> names, Enum& value) noexcept {
  std::string_view name;
  if (!try_cast(source, name)) return false;
  const auto found = std::ranges::find(names, name);
  value = static_cast<Enum>(found - names.begin());
  return found != names.end();
}

/// Names the values of an enumeration, in their order.
#define RAYFACE_CHOICES(Enum, ...)                                                               \
  template <>                                                                                    \
  struct type_caster<Enum> {                                                                     \
    NB_TYPE_CASTER(Enum, const_name("typing.Literal[" #__VA_ARGS__ "]"))                         \
    static constexpr std::array kNames{__VA_ARGS__};                                             \
    bool from_python(handle source, uint32_t /*flags*/, cleanup_list* /*call*/) noexcept {       \
      return find_choice(source, kNames, value);                                                 \
    }                                                                                            \
    static handle from_cpp(Enum choice, rv_policy /*policy*/, cleanup_list* /*call*/) noexcept { \
      return PyUnicode_FromString(kNames[static_cast<std::size_t>(choice)]);                     \
    }                                                                                            \
  }

RAYFACE_CHOICES(rayface::Backend, "auto", "cuda", "cpu");
RAYFACE_CHOICES(rayface::GroupBy, "face", "object", "group", "material", "patch");
RAYFACE_CHOICES(rayface::HitMode, "first", "all");
RAYFACE_CHOICES(rayface::Method, "bvh", "brute");
RAYFACE_CHOICES(rayface::Up, "y", "z");

}  // namespace nanobind::detail
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
