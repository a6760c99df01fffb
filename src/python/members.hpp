// A struct's members as keywords of a function, or as attributes of a record.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "calls.hpp"
#include "casters.hpp"

namespace rayface::python {

/// A member of a struct, under its name in Python.
template <class Owner, class T>
struct Member {
  const char* name;
  T Owner::*pointer;
  const char* doc = "";
};
template <class Owner, class T, class... Doc>
Member(const char*, T Owner::*, Doc...) -> Member<Owner, T>;

template <class T>
inline constexpr bool kDefaultsToNone = std::is_pointer_v<T>;
template <class T>
inline constexpr bool kDefaultsToNone<std::function<T>> = true;
template <class T>
inline constexpr bool kDefaultsToNone<std::optional<T>> = true;

template <class T>
auto keyword(const char* name, const T& default_value) {
  if constexpr (kDefaultsToNone<T>) {
    return nb::arg(name) = nb::none();
  } else {
    return nb::arg(name) = default_value;
  }
}

class Number : public nb::object {
  NB_OBJECT(Number, object, "int | float", PyNumber_Check)
};

/// Throws InputError, naming the keyword, unless the number is whole and from 0 to `most`.
[[nodiscard]] std::uint64_t whole_number(const char* name, const Number& given, std::uint64_t most);

/// What Python may give for an option of type T. A count may be written as 1e6.
template <class T>
struct Given {
  using Type = T;
  static T read(const char* /*name*/, T value) { return value; }
};
template <class T>
requires std::same_as<T, std::uint64_t> || std::same_as<T, unsigned>
struct Given<T> {
  using Type = Number;
  static T read(const char* name, const Number& value) {
    return static_cast<T>(whole_number(name, value, std::numeric_limits<T>::max()));
  }
};
template <>
struct Given<std::optional<std::uint64_t>> {
  using Type = std::optional<Number>;
  static std::optional<std::uint64_t> read(const char* name, const Type& value) {
    return value ? std::optional(Given<std::uint64_t>::read(name, *value)) : std::nullopt;
  }
};

/// Binds `call(options, arguments...)`, with a keyword for each of the options' members.
template <class Scope, class Result, class Options, class... Arguments, class... Names,
          class... Owners, class... Types>
void def_with_options(Scope& scope, const char* name, Result (*call)(const Options&, Arguments...),
                      const char* doc, std::tuple<Names...> names,
                      Member<Owners, Types>... members) {
  // NOLINTNEXTLINE(performance-unnecessary-value-param): of some types, the values are moved.
  const auto with_keywords = [=](Arguments... arguments, typename Given<Types>::Type... values) {
    Options options;
    ((options.*members.pointer = Given<Types>::read(members.name, std::move(values))), ...);
    if constexpr (requires { options.progress; }) {
      options.progress = interruptible(std::move(options.progress));
    }
    return call(options, std::forward<Arguments>(arguments)...);
  };
  const Options defaults;
  const auto define = [&](const Names&... leading) {
    scope.def(name, with_keywords, leading..., nb::kw_only(),
              keyword(members.name, defaults.*members.pointer)..., doc);
  };
  std::apply(define, names);
}

/// Gives a class `__getstate__` and `__repr__` over these attributes.
void describe_record(nb::handle type, const std::vector<const char*>& attributes);

/// Binds a struct as a read-only object that can be printed and pickled.
template <class Record, class... Owners, class... Types>
nb::class_<Record> def_record(nb::handle scope, const char* name, const char* doc,
                              Member<Owners, Types>... members) {
  nb::class_<Record> record(scope, name, doc);
  (record.def_ro(members.name, members.pointer, members.doc), ...);
  describe_record(record, {members.name...});
  return record.def("__setstate__", [=](Record& blank, const nb::dict& state) {
    Record loaded;
    // A member that is newer than the pickle keeps its default.
    const auto load = [&]<class Owner, class T>(const Member<Owner, T>& member) {
      if (state.contains(member.name)) loaded.*member.pointer = nb::cast<T>(state[member.name]);
    };
    (load(members), ...);
    new (&blank) Record(std::move(loaded));
  });
}

}  // namespace rayface::python
