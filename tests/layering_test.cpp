#include <map>

#include "runnel/support/strings.hpp"
#include "tests/programs.hpp"

namespace runnel::test {
namespace {

template <class Check>
void for_each_line(const std::string& folder, Check check) {
  int files = 0;
  for (const auto& entry : fs::recursive_directory_iterator(source_dir() / folder)) {
    if (entry.path().extension() != ".cpp" && entry.path().extension() != ".hpp") continue;
    // It only names the GPU compilers' attributes, which the lowest layer needs too.
    if (entry.path().filename() == "markers.hpp") continue;
    // It stands for a user's own OpenACC code.
    if (entry.path() == source_dir() / "examples/openacc/regions.cpp") continue;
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
      "backends/(gpu|host|wavefronts)/");
  for (const char* folder :
       {"support", "core", "include", "hpl", "blocksparse", "md", "apps", "examples"}) {
    for_each_line(folder,
                  [&](const std::string& line) { EXPECT_THAT(line, testing::Not(vendor)); });
  }
}

TEST(Layering, IncludesPointOneWay) {
  const std::string runtime = "runnel/(support|backends|core)/";
  const std::string md_model = "runnel/(support/|md/model/)";
  const std::string md_outside = md_model + "|runnel/md/(simulation.hpp|output/)";
  const std::map<std::string, std::string> allowed{
      {"support", "runnel/support/"},
      {"backends", "runnel/(support|backends)/"},
      {"core", runtime},
      {"hpl", runtime + "|runnel/hpl/"},
      {"blocksparse", runtime + "|runnel/blocksparse/"},
      {"md", runtime + "|runnel/md/"},
      {"md/model", md_model},
      {"md/output", md_outside},
      {"md/input", md_outside + "|runnel/md/input/"},
      {"apps/site",
       "apps/(site/|cli/(decimal_options|table).hpp|records/record.hpp)|"
       "runnel/(support/|hpl/(plan|benchmark/flops).hpp)"}};
  for (const auto& layer : allowed) {
    const auto within = testing::ContainsRegex("\"(" + layer.second + ")");
    for_each_line(layer.first, [&](const std::string& line) {
      if (starts_with(line, "#include \"")) {
        EXPECT_THAT(line, within);
      }
    });
  }
}

TEST(Layering, EnginesKnowNothingOfTheirInputsAndBenchmarks) {
  const auto outer = testing::ContainsRegex("#include .*/(benchmark|io|input|output)/");
  for (const char* folder :
       {"hpl/panel", "hpl/update", "hpl/solve", "hpl/unpivoted", "blocksparse/matrix",
        "blocksparse/symbolic", "blocksparse/kernels", "blocksparse/dense",
        "blocksparse/distribution", "md/domain", "md/molecules", "md/neighbors", "md/forces",
        "md/integrate", "md/verify"}) {
    for_each_line(folder, [&](const std::string& line) { EXPECT_THAT(line, testing::Not(outer)); });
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
