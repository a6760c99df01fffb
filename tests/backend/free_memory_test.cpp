#include "backend/free_memory.hpp"

#include <gtest/gtest.h>

#include "io/scratch_folder.hpp"

namespace rayface {
namespace {

/// A mock of /proc and /sys.
class ControlGroups : public testing::Test {
 protected:
  void join(const std::string& groups) const { write("proc/self/cgroup", groups); }
  void set(const std::string& file, const std::string& value) const {
    write("sys/fs/cgroup/" + file, value + "\n");
  }
  [[nodiscard]] std::uint64_t limit() const { return cgroup_memory_limit(root_ / ""); }

 private:
  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((root_ / name).parent_path());
    root_.write(name, text);
  }

  ScratchFolder root_;
};

TEST_F(ControlGroups, NoneSetNoLimit) {
  EXPECT_EQ(limit(), UINT64_MAX);
  join("0::/user.slice\n");
  set("user.slice/memory.max", "max");
  EXPECT_EQ(limit(), UINT64_MAX);
}

TEST_F(ControlGroups, Version2TakesTheLeastOfTheGroupAndItsAncestors) {
  join("0::/system.slice/job:7/step 0\n");
  set("system.slice/job:7/step 0/memory.max", "8000000000");
  set("system.slice/job:7/memory.max", "max");
  set("system.slice/job:8/memory.max", "1000");
  set("system.slice/job:7/step 0/child/memory.max", "1000");
  EXPECT_EQ(limit(), 8'000'000'000);
  set("system.slice/memory.max", "6000000000");
  EXPECT_EQ(limit(), 6'000'000'000);
}

TEST_F(ControlGroups, Version1FollowsTheMemoryControllerAlone) {
  join("5:cpu,cpuacct:/other\n4:memory:/slurm/job_7/task_0\n1:name=systemd:/other\n0::/other\n");
  set("memory/memory.limit_in_bytes", "9223372036854771712");
  set("memory/other/memory.limit_in_bytes", "1000");
  set("memory/slurm/job_7/task_0/memory.limit_in_bytes", "8000000000");
  EXPECT_EQ(limit(), 8'000'000'000);
  set("memory/slurm/job_7/memory.limit_in_bytes", "6000000000");
  EXPECT_EQ(limit(), 6'000'000'000);
}

TEST_F(ControlGroups, AContainerHasItsOwnGroupAtTheTop) {
  set("memory.max", "2000000000");
  set("memory/memory.limit_in_bytes", "3000000000");
  join("0::/\n");
  EXPECT_EQ(limit(), 2'000'000'000);
  join("4:hugetlb,memory:/docker/1f2e\n");
  EXPECT_EQ(limit(), 3'000'000'000);
}

}  // namespace
}  // namespace rayface
