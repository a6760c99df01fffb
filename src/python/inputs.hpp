// The caller's arrays. rayface/_arrays.py brings them into the few layouts that are read here.
#pragma once

#include "binding.hpp"
#include "rayface/mesh.hpp"
#include "rayface/vectors.hpp"

namespace rayface::python {

/// Any object, shown in signatures as what NumPy can make an array of.
class ArrayLike : public nb::object {
  NB_OBJECT(ArrayLike, object, "numpy.typing.ArrayLike", [](PyObject*) { return true; })
};

/// A mesh of the package meshio.
class MeshioMesh : public nb::object {
  static bool is_one(nb::handle value) {
    const nb::object modules = nb::module_::import_("sys").attr("modules");
    const nb::object type = nb::getattr(modules.attr("get")("meshio"), "Mesh", nb::none());
    return !type.is_none() && nb::isinstance(value, type);
  }
  NB_OBJECT(MeshioMesh, object, "typing.Any", is_one)
};

Mesh mesh_from_meshio(const MeshioMesh& mesh);

/// Rows of three adjacent floats or doubles, on the host or on a GPU.
using VectorArray = nb::ndarray<nb::ro, nb::shape<-1, 3>>;

/// A function of rayface/_arrays.py.
inline nb::object array_helper(const char* name) {
  return nb::module_::import_("rayface._arrays").attr(name);
}

inline VectorArray host_vectors(nb::handle values, const char* name) {
  return nb::cast<VectorArray>(array_helper("host_vectors")(values, name));
}

inline Vectors as_vectors(const VectorArray& array) {
  const auto rows = [&](const auto* first) {
    return Vectors(first, array.shape(0), array.stride(0));
  };
  return array.dtype() == nb::dtype<float>() ? rows(static_cast<const float*>(array.data()))
                                             : rows(static_cast<const double*>(array.data()));
}

/// One name for each row, from anything that NumPy can make a row of names of.
inline Labels as_labels(nb::handle names) {
  const nb::object parts = array_helper("labels")(names);
  return {nb::cast<std::vector<std::string>>(parts[0]),
          nb::cast<std::vector<std::uint32_t>>(parts[1])};
}

}  // namespace rayface::python
