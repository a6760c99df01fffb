#include "files.hpp"

#include "binding.hpp"
#include "rayface/write.hpp"

namespace rayface::python {

void write_file(const Path& path, const Writer& write) {
  run_without_gil([&] {
    OutputFile file(path);
    write(file);
    file.commit();
  });
}

SharedFile::SharedFile(const Path& path) : file_(without_gil([&] { return OutputFile(path); })) {}

void SharedFile::write(const Writer& write) {
  run_without_gil([&] {
    const std::scoped_lock lock(mutex_);
    if (!file_) throw InputError("the file is closed");
    write(*file_);
  });
}

void SharedFile::close(bool keep) {
  run_without_gil([&] {
    const std::scoped_lock lock(mutex_);
    std::optional<OutputFile> file = std::exchange(file_, std::nullopt);
    if (file && keep) file->commit();
  });
}

void bind_files(nb::module_& module) {
  nb::class_<SharedFile>(module, "OutputFile",
                         "A file for several writes. It appears if its `with` block ends well.")
      .def(nb::init<const Path&>(), "path"_a)
      .def(
          "__enter__", [](SharedFile& file) -> SharedFile& { return file; }, nb::rv_policy::none)
      .def(
          "__exit__",
          [](SharedFile& file, nb::handle type, nb::handle /*error*/, nb::handle /*trace*/) {
            file.close(type.is_none());
          },
          nb::arg().none(), nb::arg().none(), nb::arg().none());

  using Phase = RunStats::Phase;
  def_record<Phase>(module, "Phase", "A step of a run, for `write_stats`.",
                    Member{"name", &Phase::name}, Member{"seconds", &Phase::seconds})
      .def(nb::init<std::string, double>(), "name"_a, "seconds"_a);
  def_with_options(
      module, "write_stats",
      +[](const RunStats& stats, const Path& path) {
        write_file(path, [&](OutputFile& file) { write_stats(stats, file); });
      },
      "Writes sizes and timings as JSON, in the form of `--stats`.", std::tuple("path"_a),
      Member{"backend", &RunStats::backend}, Member{"device", &RunStats::device},
      Member{"faces", &RunStats::faces}, Member{"rays", &RunStats::rays},
      Member{"launch_stats", &RunStats::launch_stats},
      Member{"memory_bytes", &RunStats::memory_bytes}, Member{"phases", &RunStats::phases});
}

}  // namespace rayface::python
