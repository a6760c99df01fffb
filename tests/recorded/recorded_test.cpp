// Every back end, on every machine, gives the bytes that are recorded beside this file.
#include <fstream>
#include <sstream>

#include "io/scratch_folder.hpp"
#include "rayface/surfaces.hpp"
#include "rayface/write.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"

namespace rayface::test {
namespace {

RAYFACE_BACKEND_SUITE(RecordedCounts);

std::string counted_csv(const std::string& name) {
  const Scene scene = BackendTest::prepare(sample_scene(name));
  const ScratchFolder folder;
  OutputFile file(folder / "counts.csv");
  write_csv(count_table(scene, count(scene)), file);
  file.commit();
  return folder.read("counts.csv");
}

std::string recorded_csv(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(source_dir() / "tests/recorded" / (name + ".csv")).rdbuf();
  return text.str();
}

TEST_P(RecordedCounts, OfEachSampleSceneAreReproducedExactly) {
  for (const char* name : kSampleScenes) {
    EXPECT_TRUE(counted_csv(name) == recorded_csv(name))
        << "The counts of " << name
        << " have changed. If that is meant, run tests/recorded/record.";
  }
}

}  // namespace
}  // namespace rayface::test
