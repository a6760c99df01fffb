// The few patterns that all of the binding follows.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <functional>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "choices.hpp"
#include "columns.hpp"
#include "rayface/output_file.hpp"
#include "rayface/query.hpp"

namespace rayface::python {

using namespace nb::literals;
using Path = std::filesystem::path;

/// Turns the library's warnings into Python's, at the end of the call that met them.
void forward_warnings();

/// Lets other Python threads run during `job`, which must touch no Python object.
void run_without_gil(const std::function<void()>& job);

template <class Job>
auto without_gil(const Job& job) {
  std::optional<decltype(job())> result;
  run_without_gil([&] { result.emplace(job()); });
  return std::move(*result);
}

/// Lets `write` fill a file, which appears whole or not at all.
void write_file(const Path& path, const std::function<void(OutputFile&)>& write);

/// Progress that also runs Python's signal handlers, so that Ctrl-C ends the query.
[[nodiscard]] Progress interruptible(Progress progress);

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

/// Binds `call(options, arguments...)`, with a keyword for each of the options' members.
template <class Scope, class Result, class Options, class... Arguments, class... Names,
          class... Owners, class... Types>
void def_with_options(Scope& scope, const char* name, Result (*call)(const Options&, Arguments...),
                      const char* doc, std::tuple<Names...> names,
                      Member<Owners, Types>... members) {
  const auto with_keywords = [=](Arguments... arguments, Types... values) {
    Options options;
    ((options.*members.pointer = std::move(values)), ...);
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
    ((loaded.*members.pointer = nb::cast<Types>(state[members.name])), ...);
    new (&blank) Record(std::move(loaded));
  });
}

void bind_mesh(nb::module_& module);
void bind_scene(nb::module_& module);
void bind_count(nb::module_& module);
void bind_cast(nb::module_& module);
void bind_check(nb::module_& module);
void bind_exchange(nb::module_& module);
void bind_pictures(nb::module_& module);
void bind_sun(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_view_factors(nb::module_& module);

}  // namespace rayface::python
