#include "rayface/output_file.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <array>
#include <csignal>

#include "io/scratch_folder.hpp"
#include "io/write/temporary_file.hpp"

namespace rayface {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

void write_whole(const fs::path& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

fs::path path_of(const Descriptor& file) { return "/dev/fd/" + std::to_string(file.get()); }

class OutputFileTest : public testing::Test {
 public:
  ScratchFolder folder;
};

TEST_F(OutputFileTest, AppearsOnlyAtCommit) {
  OutputFile file(folder / "out");
  file.write("one ");
  file.write("two");
  EXPECT_THAT(folder.names(), IsEmpty());
  file.commit();
  EXPECT_THAT(folder.names(), ElementsAre("out"));
  EXPECT_EQ(folder.read("out"), "one two");
}

TEST_F(OutputFileTest, AbandonedLeavesTheEarlierFileAndNothingElse) {
  folder.write("out", "earlier");
  OutputFile(folder / "out").write("later");
  EXPECT_THAT(folder.names(), ElementsAre("out"));
  EXPECT_EQ(folder.read("out"), "earlier");
}

TEST_F(OutputFileTest, ReplacesALongerFileAndKeepsItsPermissions) {
  folder.write("out", "much earlier");
  fs::permissions(folder / "out", fs::perms{0604});
  write_whole(folder / "out", "later");
  EXPECT_EQ(folder.read("out"), "later");
  EXPECT_EQ(fs::status(folder / "out").permissions(), fs::perms{0604});
}

TEST_F(OutputFileTest, TakesTheLongestName) {
  const std::string name(255, 'n');
  write_whole(folder / name, "text");
  EXPECT_EQ(folder.read(name), "text");
}

TEST_F(OutputFileTest, WritesThroughAChainOfLinksToAFileNotYetThere) {
  fs::create_directory(folder / "sub");
  fs::create_symlink("sub/second", folder / "first");
  fs::create_symlink("../out", folder / "sub/second");
  write_whole(folder / "first", "text");
  EXPECT_TRUE(fs::is_symlink(folder / "first"));
  EXPECT_EQ(folder.read("out"), "text");
}

TEST_F(OutputFileTest, RefusesAtOnceAPathThatCannotBeWritten) {
  fs::create_directory(folder / "folder");
  fs::create_symlink("loop", folder / "loop");
  folder.write("file", "");
  const std::string too_long(256, 'n');
  for (const char* name : {"folder", "loop", "file/out", "absent/out", "new/", too_long.c_str()}) {
    EXPECT_THAT([&] { const OutputFile file(folder / name); },
                ThrowsMessage<OutputError>(HasSubstr(name)));
  }
}

TEST_F(OutputFileTest, FailedCommitLeavesNoTemporary) {
  OutputFile file(folder / "out");
  fs::create_directory(folder / "out");
  EXPECT_THROW(file.commit(), OutputError);
  EXPECT_THAT(folder.names(), ElementsAre("out"));
}

TEST_F(OutputFileTest, ReportsAFullDevice) {
  EXPECT_THAT([] { write_whole("/dev/full", "text"); },
              ThrowsMessage<OutputError>(HasSubstr("No space left")));
}

TEST_F(OutputFileTest, WritesIntoAFifo) {
  const fs::path fifo = folder / "fifo";
  checked(::mkfifo(fifo.c_str(), 0600));
  const Descriptor reader(::open(fifo.c_str(), O_RDONLY | O_NONBLOCK));
  write_whole(fifo, "text");
  std::array<char, 8> text{};
  checked(::read(reader.get(), text.data(), text.size() - 1));
  EXPECT_STREQ(text.data(), "text");
  EXPECT_TRUE(fs::is_fifo(fifo));
}

TEST_F(OutputFileTest, AppendsThroughADescriptorThatAppends) {
  folder.write("log", "one ");
  const Descriptor log(::open((folder / "log").c_str(), O_WRONLY | O_APPEND));
  write_whole(path_of(log), "two");
  EXPECT_EQ(folder.read("log"), "one two");
}

TEST_F(OutputFileTest, RefusesADescriptorThatOnlyReads) {
  const Descriptor input(::open("/dev/null", O_RDONLY));
  EXPECT_THROW(OutputFile{path_of(input)}, OutputError);
}

TEST_F(OutputFileTest, TellsAClosedPipeFromOtherFailures) {
  std::array<int, 2> ends{};
  checked(::pipe(ends.data()));
  const Descriptor writer(ends[1]);
  Descriptor(ends[0]).close();
  const auto handler = std::signal(SIGPIPE, SIG_IGN);
  EXPECT_THROW(write_whole(path_of(writer), "text"), ClosedPipeError);
  std::signal(SIGPIPE, handler);
}

TEST_F(OutputFileTest, CopiesATemporaryFileThatCannotBeLinked) {
  // This is the temporary file of a disk without O_TMPFILE.
  folder.write("file", "later");
  const Descriptor file(::open((folder / "file").c_str(), O_RDWR));
  fs::remove(folder / "file");
  folder.write("out", "earlier");
  publish_temporary(file, folder / "out");
  EXPECT_THAT(folder.names(), ElementsAre("out"));
  EXPECT_EQ(folder.read("out"), "later");
}

}  // namespace
}  // namespace rayface
