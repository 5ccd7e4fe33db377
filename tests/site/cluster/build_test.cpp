#include "tests/site/cluster/stand_ins.hpp"

namespace runnel::test {
namespace {

class SiteBuild : public StandInSite {};

TEST_F(SiteBuild, CarriesOnPastAFailureAndEndsWithATable) {
  write_profile("pbs", "[models.a]\ntarget = 'broken'\n[models.b]\n");
  const Outcome outcome = build();
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.out, has_line("a: failed: no compiler for broken"));
  EXPECT_THAT(outcome.out, has_line("a +broken +- +failed +checkout/build/site-a/build-a.log"));
  EXPECT_THAT(outcome.out, has_line("b +v100 +OpenMP +built +checkout/build/site-b/build-b.log"));

  const Outcome jobs = submit();
  EXPECT_EQ(jobs.code, 3);
  EXPECT_THAT(jobs.out, has_line("a .* not run +not built"));
  EXPECT_THAT(jobs.out, has_line("1 passed, 0 failed, 1 not run"));
}

TEST_F(SiteBuild, PassesTheProfilesTextToBuildShAsText) {
  write_profile("pbs", R"toml([models.a]
kokkos = "/opt/my $(touch ran) kokkos"
build_dir = "old build"
build_options = ["-DX=a b;c"])toml");
  EXPECT_EQ(build().code, 0);
  EXPECT_THAT(read("builds"),
              testing::EndsWith("/checkout/old build][--target][v100][--kokkos][/opt/"
                                "my $(touch ran) kokkos][-DX=a b;c][build]\n"));
}

TEST_F(SiteBuild, LeavesTheTargetOfAutoToBuildSh) {
  write_profile("none", "[models.a]\ntarget = 'auto'");
  EXPECT_THAT(build().out, has_line("a +host +OpenMP +built"));
}

TEST_F(SiteBuild, AnOldBuildIsNotRunAfterAFailedOneOrAChangeOfProfile) {
  write_profile("none", "[models.a]\n");
  build();
  write_profile("none", "[models.a]\ntarget = 'broken'");
  EXPECT_THAT(submit().out, has_line("a .* not run +the profile has changed"));
  build();
  write_profile("none", "[models.a]\n");
  EXPECT_THAT(submit().out, has_line("a .* not run +not built"));
}

TEST_F(SiteBuild, OnlyModelsThatAreBuiltAlikeShareAFolder) {
  write_profile("pbs", "build_dir = 'both'\n[models.a]\n[models.b]\ntarget = 'a100'");
  EXPECT_THAT(build().err, HasSubstr("a and b are built differently"));
  write_profile("pbs", "build_dir = 'both'\n[models.a]\n[models.b]\npartition = 'other'");
  EXPECT_EQ(build().code, 0);
}

TEST_F(SiteBuild, SuggestsAModel) {
  write_profile("pbs", "[models.v100s]\n[models.a100]\n");
  EXPECT_THAT(build("--model v100x").err, HasSubstr("did you mean 'v100s'?"));
  EXPECT_THAT(build("--model a100").out, testing::Not(HasSubstr("v100s")));
}

/// With the real Environment Modules, and module files of the test's own.
class SiteModules : public StandInSite {
 protected:
  void SetUp() override {
    if (!fs::exists("/etc/profile.d/modules.sh")) GTEST_SKIP() << "needs environment-modules";
    shell("mkdir -p modules/toolkit modules/messages modules/other");
    add_module("toolkit/12.1", "setenv TOOLKIT {CUDA 12.1}");
    add_module("toolkit/11.8", "setenv TOOLKIT {CUDA 11.8}");
    add_module("messages/4.1", "prereq toolkit");
    add_module("other/1", "");
  }

  void add_module(const std::string& name, const std::string& body) const {
    write("modules/" + name, "#%Module\n" + body + "\n");
  }

  Outcome with_loaded(const std::string& module, const std::string& command) const {
    return with_stand_ins(R"(bash -c '. /etc/profile.d/modules.sh; module use "$PWD/modules"; )"
                          "module load " +
                          module + "; runnel-site " + command + " site.toml --source checkout'");
  }
};

TEST_F(SiteModules, EachModelIsBuiltWithItsOwnAndJobsLoadTheSameVersions) {
  write_profile("pbs", R"([models.new]
modules = ["toolkit", "messages"]
[models.old]
modules = ["toolkit/11.8"]
[models.typo]
modules = ["tolkit"])");
  const Outcome built = with_loaded("other", "build");
  EXPECT_THAT(built.out, has_line("new +v100 +CUDA 12.1 +built"));
  EXPECT_THAT(built.out, has_line("old +v100 +CUDA 11.8 +built"));
  EXPECT_THAT(built.out, has_line("typo: failed: error: cannot load module tolkit"));
  EXPECT_THAT(read("builds"), HasSubstr("[-DRUNNEL_MODULES_USED=toolkit/11.8]"));

  add_module("toolkit/13.0", "");  // It is now the default.
  EXPECT_EQ(submit("--model new,old").code, 0);
  EXPECT_EQ(occurrences(read("calls"), " modules=toolkit/12.1:messages/4.1\n"), 2);
  EXPECT_EQ(occurrences(read("calls"), " modules=toolkit/11.8\n"), 2);
}

TEST_F(SiteModules, AProfileWithNoneGetsThoseLoadedAtTheBuild) {
  write_profile("none", "[models.a]\n");
  with_loaded("toolkit/11.8", "build");
  EXPECT_EQ(with_loaded("other", "submit --out out").code, 0);
  EXPECT_EQ(occurrences(read("calls"), " modules=toolkit/11.8\n"), 2);
}

TEST_F(SiteModules, AJobDoesNotRunWithoutTheBuildsVersion) {
  write_profile("pbs", "[models.a]\nmodules = ['toolkit']");
  with_loaded("other", "build");
  shell("mv modules/toolkit/12.1 modules/toolkit/12.1.1");
  const Outcome outcome = submit();
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.out, has_line("a .* not run +the job ended without a result"));
  EXPECT_THAT(read("out/jobs/a.log"), HasSubstr("module toolkit/12.1 is not loaded"));
}

}  // namespace
}  // namespace runnel::test
