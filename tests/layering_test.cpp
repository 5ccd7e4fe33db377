#include <map>
#include <set>

#include "support/strings.hpp"
#include "tests/programs.hpp"

namespace runnel::test {
namespace {

template <class Check>
void for_each_line(const std::string& folder, Check check) {
  int files = 0;
  for (const auto& entry : fs::recursive_directory_iterator(source_dir() / folder)) {
    if (entry.path().extension() != ".cpp" && entry.path().extension() != ".hpp") continue;
    SCOPED_TRACE(entry.path());
    ++files;
    for (const std::string& line : TextFile::from_text("", read_file(entry.path())).lines) {
      check(line.substr(0, line.find("//")));
    }
  }
  EXPECT_GT(files, 0) << folder;
}

TEST(Layering, VendorCodeIsOnlyInBackends) {
  // "cuda/12" is the name of a module, which a site profile may give.
  const auto vendor = testing::ContainsRegex(
      "(^|[^a-zA-Z])(cuda($|[^/]|/[^0-9])|hip|cublas|rocblas|cblas|nvtx)|Kokkos::(Cuda|HIP)|"
      "KOKKOS_ENABLE_|__CUDA|__HIP|__global__|__device__|<<<|RUNNEL_GPU|RUNNEL_SM|RUNNEL_BACKEND|"
      "backends/(gpu|host)/");
  for (const char* folder :
       {"support", "core", "include", "hpl", "blocksparse", "md", "apps", "examples"}) {
    for_each_line(folder,
                  [&](const std::string& line) { EXPECT_THAT(line, testing::Not(vendor)); });
  }
}

TEST(Layering, IncludesPointOneWay) {
  const std::set<std::string> runtime{"support", "backends", "core", "runnel"};
  const std::map<std::string, std::set<std::string>> allowed{
      {"support", {}},  {"backends", {"support"}}, {"core", {"support", "backends"}},
      {"hpl", runtime}, {"blocksparse", runtime},  {"md", runtime}};
  const std::string directive = "#include \"";
  for (const auto& layer : allowed) {
    for_each_line(layer.first, [&](const std::string& line) {
      if (!starts_with(line, directive)) return;
      const std::string part = line.substr(directive.size(), line.find('/') - directive.size());
      EXPECT_TRUE(part == layer.first || layer.second.count(part) > 0) << line;
    });
  }
}

TEST(Layering, MiniAppsLeaveLaunchesAndMessagesToTheRuntime) {
  const auto going_around =
      testing::ContainsRegex("MPI_[A-Za-z_]+\\(|deep_copy|Kokkos::fence|kokkos_malloc");
  for (const char* folder : {"hpl", "blocksparse", "md"}) {
    for_each_line(folder,
                  [&](const std::string& line) { EXPECT_THAT(line, testing::Not(going_around)); });
  }
}

}  // namespace
}  // namespace runnel::test
