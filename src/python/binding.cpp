#include "binding.hpp"

#include <mutex>
#include <string>

#include "rayface/warnings.hpp"

namespace rayface::python {
namespace {

/// The library warns on any thread, and where no exception can pass, so its warnings wait here.
class PendingWarnings {
 public:
  void add(std::string_view warning) {
    const std::scoped_lock lock(mutex_);
    warnings_.emplace_back(warning);
  }

  std::vector<std::string> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(warnings_, {});
  }

 private:
  std::mutex mutex_;
  std::vector<std::string> warnings_;
};

PendingWarnings pending_warnings;

}  // namespace

void forward_warnings() {
  set_warning_handler([](std::string_view warning) { pending_warnings.add(warning); });
}

void run_without_gil(const std::function<void()>& job) {
  {
    const nb::gil_scoped_release release;
    job();
  }
  for (const std::string& warning : pending_warnings.take()) {
    if (PyErr_WarnFormat(PyExc_UserWarning, 1, "%s", warning.c_str()) != 0)
      throw nb::python_error();
  }
}

void write_file(const Path& path, const std::function<void(OutputFile&)>& write) {
  run_without_gil([&] {
    OutputFile file(path);
    write(file);
    file.commit();
  });
}

Progress interruptible(Progress progress) {
  return [progress = std::move(progress)](std::uint64_t done, std::uint64_t total) {
    const nb::gil_scoped_acquire python;
    if (python.is_valid() && PyErr_CheckSignals() != 0) throw nb::python_error();
    if (progress) progress(done, total);
  };
}

void describe_record(nb::handle type, const std::vector<const char*>& attributes) {
  const auto state = [=](nb::handle record) {
    nb::dict values;
    for (const char* name : attributes) values[name] = record.attr(name);
    return values;
  };
  const auto text = [=](nb::handle record) {
    nb::list parts;
    for (const auto [name, value] : state(record))
      parts.append(nb::str("{}={!r}").format(name, value));
    return nb::str("{}({})").format(type.attr("__name__"), nb::str(", ").attr("join")(parts));
  };
  nb::cpp_function_def(state, nb::scope(type), nb::name("__getstate__"), nb::is_method());
  nb::cpp_function_def(text, nb::scope(type), nb::name("__repr__"), nb::is_method());
}

}  // namespace rayface::python
