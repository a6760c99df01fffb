// In Python, a table is a dict of NumPy arrays, which pandas takes as it is.
#pragma once

#include "binding.hpp"
#include "rayface/table.hpp"
#include "shared_scene.hpp"

namespace rayface::python {

using Columns = nb::typed<nb::dict, nb::str, nb::any>;

/// Anything with `items()`, such as a dict of arrays or a DataFrame.
class ColumnsLike : public nb::object {
  NB_OBJECT(ColumnsLike, object, "collections.abc.Mapping[str, numpy.typing.ArrayLike]",
            [](PyObject* given) { return nb::hasattr(given, "items"); })
};

/// Both copy the cells.
[[nodiscard]] Columns to_columns(const Table& table);
[[nodiscard]] Table to_table(const ColumnsLike& columns);

/// Binds `make(scene, result, by)`, whose table borrows from the scene.
template <class Result, class Make>
void def_table(nb::module_& module, const char* name, Make* make, const char* result_name,
               const char* doc) {
  const auto call = [make](const SharedScene& scene, const Result& result, GroupBy by) {
    const auto lock = without_gil([&] { return scene.hold(); });
    return to_columns(without_gil([&] { return make(scene, result, by); }));
  };
  module.def(name, call, "scene"_a, nb::arg(result_name), "by"_a = GroupBy::face, doc);
}

}  // namespace rayface::python
