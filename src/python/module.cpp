#include "binding.hpp"
#include "rayface/error.hpp"

namespace rayface::python {
namespace {

/// Later ones are tried first, so a base comes before what derives from it.
template <class Exception>
nb::object def_error(nb::module_& module, const char* name, const char* doc, nb::handle bases) {
  const std::string full_name = std::string("rayface._core.") + name;
  nb::object type =
      nb::steal(PyErr_NewExceptionWithDoc(full_name.c_str(), doc, bases.ptr(), nullptr));
  module.attr(name) = type;
  const auto translate = [](const std::exception_ptr& thrown, void* python_type) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Exception& error) {
      // Unlike PyErr_SetString, this copes with a file name that is not UTF-8.
      PyErr_Format(static_cast<PyObject*>(python_type), "%s", error.what());
    }
  };
  nb::register_exception_translator(translate, type.ptr());
  return type;
}

void bind_errors(nb::module_& module) {
  const auto both = [](nb::handle ours, nb::handle builtin) {
    return nb::make_tuple(ours, builtin);
  };
  const nb::object error =
      def_error<Error>(module, "Error", "The base of rayface's errors.", PyExc_Exception);
  def_error<InputError>(module, "InputError", "A file, an array or an option is invalid.",
                        both(error, PyExc_ValueError));
  def_error<OutputError>(module, "OutputError",
                         "A result could not be written. An earlier file is left as it was.",
                         both(error, PyExc_OSError));
  def_error<MemoryError>(module, "HostMemoryError",
                         "A job cannot fit in memory, and was not started.",
                         both(error, PyExc_MemoryError));
  const nb::object device =
      def_error<DeviceError>(module, "DeviceError", "CUDA cannot be used, or failed.", error);
  def_error<DeviceMemoryError>(module, "DeviceMemoryError",
                               "The GPU has too little free memory. The library stays usable.",
                               both(device, PyExc_MemoryError));
  def_error<LaunchError>(module, "LaunchError", "A kernel launch was refused, or failed.", device);
}

}  // namespace
}  // namespace rayface::python

// NOLINTNEXTLINE(performance-unnecessary-value-param)
NB_MODULE(_core, module) {
  using namespace rayface::python;
  module.attr("_version") = RAYFACE_VERSION;
  forward_warnings();
  bind_errors(module);
  bind_mesh(module);
  bind_scene(module);
  bind_files(module);
  bind_count(module);
  bind_cast(module);
  bind_view_factors(module);
  bind_tables(module);
  bind_exchange(module);
  bind_sun(module);
  bind_check(module);
  bind_pictures(module);
}
