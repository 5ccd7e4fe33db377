#include "apps/site/cluster/discovery/discover.hpp"

#include <fmt/format.h>

#include "tests/programs.hpp"

namespace runnel::site::cluster {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

constexpr const char* sinfo_text = R"(Tue Mar  3 10:00:00 2026
NODELIST|PARTITION|GRES|CPUS|MEMORY|TIMELIMIT|STATE|AVAIL_FEATURES
nid00[111,169-170]|gpu*|gpu:v100:4(S:0-1)|40|204800|2-00:00:00|mixed|(null)
nid00111|debug|gpu:v100:4(S:0-1)|40|204800|30:00|mixed|(null)
dgx1|big|scratch:no_consume:1,gpu:tesla_v100-sxm3-32gb:16(S:2,7),mps:1600|96+|1024000+|20:00|idle|
both|gpu*|gpu:A100:2(S:0),gpu:P100:1(S:1)|48|512000|2-00:00:00|drained|(null)
plain[1-2]|gpu*|gpu:2(IDX:0,3)|16|64000|2-00:00:00|idle|skylake,h200
cpu[01-40]|batch|(null)|128|256000|infinite|allocated|(null)
)";

constexpr const char* scontrol_text = R"(NodeName=g1 Arch=x86_64 CoresPerSocket=32
   CPUAlloc=0 CPUEfctv=60 CPUTot=64 CPULoad=0.01
   AvailableFeatures=(null)
   Gres=gpu:nvidia_h100_80gb_hbm3:4(S:0-1),shard:32
   GresUsed=gpu:nvidia_h100_80gb_hbm3:1(IDX:2)
   OS=Linux 5.14.0 #1 SMP
   RealMemory=512000 AllocMem=0 MemSpecLimit=102400
   State=IDLE+CLOUD+POWERED_DOWN ThreadsPerCore=1
   Partitions=closed,open
   Reason=was State=DOWN with Gres=gpu:1

NodeName=g2 CPUTot=32 Gres=gpu:8 State=IDLE+DRAIN Partitions=all,mi250
PartitionName=closed
   Default=YES MaxTime=UNLIMITED State=INACTIVE
PartitionName=open Default=NO MaxTime=00:45:00 State=UP
)";

constexpr const char* pbsnodes_text = R"(odd
     state = free
     resources_available.gpu_type = v100
     resources_available.ngpus = unlimited

c1
     Mom = c1.cluster
     state = job-busy
     comment = cooling = mended
     resources_available.gpu_type = v100,v100_32gb
     resources_available.host = c1
     resources_available.mem = 419430400kb
     resources_available.ncpus = 36
     resources_available.ngpus = 4
     resources_available.Qlist = nvgpu,gpudev
     resources_assigned.ngpus = 1

c2[0]
     state = state-unknown,down
     queue = nvgpu
     resources_available.gpu_model = A100
     resources_available.host = c2
     resources_available.mem = 100gb
     resources_available.ncpus = 32
     resources_available.ngpus = 2

c2[1]
     state = free
     resources_available.host = c2
     resources_available.mem = @c2[0]
     resources_available.ncpus = 32
     resources_available.ngpus = 2

a100-login
     resources_available.gpu_type = None
     resources_available.host = a100-login
     resources_available.ngpus = 0
)";

Cluster cluster_in(const std::string& text) {
  return parse_cluster(TextFile::from_text("in", text));
}

/// Each model as the profile's reader finds it.
Words models_in(const Discovery& found) {
  Words lines;
  for (const Model& model : parse_profile("found.toml", found.profile).models) {
    lines.push_back(fmt::format("{}: {} in '{}' as '{}'{}, {} GPUs, {} cores, {} GiB, {} s",
                                model.name, model.target, model.partition, model.request,
                                model.constraint, model.gpus_per_node, model.cores_per_node,
                                model.memory_gib_per_gpu, model.time_limit_seconds));
  }
  return lines;
}

TEST(HostList, ExpandsRangesAndKeepsTheirZeros) {
  EXPECT_THAT(expand_host_list("nid00[111,169-170]"),
              ElementsAre("nid00111", "nid00169", "nid00170"));
  EXPECT_THAT(expand_host_list("a,b[09-10]x,c[9-10]"),
              ElementsAre("a", "b09x", "b10x", "c9", "c10"));
  EXPECT_THAT(expand_host_list("r[1-2]n[1,3]"),
              testing::UnorderedElementsAre("r1n1", "r1n3", "r2n1", "r2n3"));
  for (const char* list : {"n[1-", "n[3-1]", "n[]", "n[-]", "n[a]", "n[1-999999999]"}) {
    EXPECT_THROW(expand_host_list(list), InputError) << list;
  }
}

TEST(GpuNames, FreeFormNamesFindTheirTarget) {
  for (const auto& [name, target] :
       std::map<std::string, std::string>{{"tesla_v100-sxm3-32gb", "v100"},
                                          {"V100S", "v100"},
                                          {"TeslaP100", "p100"},
                                          {"a100-pcie-40gb", "a100"},
                                          {"nvidia_gh200_480gb", "h100"},
                                          {"MI250X", "mi250x"},
                                          {"instinct_mi300x", "mi300x"},
                                          {"rtx_a1000", ""},
                                          {"quadro_p1000", ""},
                                          {"a100_3g.20gb", ""},
                                          {"l40s", ""},
                                          {"a10", ""}}) {
    EXPECT_EQ(target_of(name), target) << name;
  }
}

TEST(Discover, ReadsSinfo) {
  const Discovery found = discover(cluster_in(sinfo_text));
  EXPECT_THAT(found.not_placed, IsEmpty());
  EXPECT_THAT(
      models_in(found),
      ElementsAre("a100: a100 in 'gpu' as 'gpu:A100', 2 GPUs, 32 cores, 150 GiB, 3600 s",
                  "h200: h100 in 'gpu' as 'gpu'h200, 2 GPUs, 16 cores, 28 GiB, 3600 s",
                  "p100: p100 in 'gpu' as 'gpu:P100', 1 GPUs, 16 cores, 150 GiB, 3600 s",
                  "tesla_v100_sxm3_32gb: v100 in 'big' as 'gpu:tesla_v100-sxm3-32gb', 16 GPUs, "
                  "96 cores, 56 GiB, 1200 s",
                  "v100: v100 in 'gpu' as 'gpu:v100', 4 GPUs, 40 cores, 45 GiB, 3600 s"));
}

TEST(Discover, ReadsSinfoWithoutAHeadingAndIgnoresTheGpusInUse) {
  const Cluster cluster = cluster_in(
      "n1  gpu:a100:3(S:2,4,7),tmp:no_consume:1  gpu:a100:2(IDX:0,2),tmp:0  mixed-\r\n"
      "n2  tmp:no_consume:1  tmp:0  idle\r\n"
      "n3  gpu:a100:1(S:0),gpu:a100:2(S:1)  gpu:(null):0(IDX:N/A)  idle*");
  EXPECT_THAT(models_in(discover(cluster)),
              ElementsAre("a100: a100 in '' as 'gpu:a100', 3 GPUs, 0 cores, 0 GiB, 3600 s"));
  EXPECT_TRUE(cluster.nodes.at("n1").takes_jobs());
  EXPECT_FALSE(cluster.nodes.at("n3").takes_jobs());
}

TEST(Discover, ReadsScontrol) {
  const Cluster cluster = cluster_in(scontrol_text);
  EXPECT_THAT(models_in(discover(cluster)),
              ElementsAre("mi250: mi250x in 'mi250' as 'gpu', 8 GPUs, 32 cores, 0 GiB, 3600 s",
                          "nvidia_h100_80gb_hbm3: h100 in 'open' as 'gpu:nvidia_h100_80gb_hbm3', "
                          "4 GPUs, 60 cores, 90 GiB, 2700 s"));
  EXPECT_TRUE(cluster.nodes.at("g1").takes_jobs());
  EXPECT_FALSE(cluster.nodes.at("g2").takes_jobs());
}

TEST(Discover, ReadsPbsnodesPastAnUnlimitedCount) {
  const Cluster cluster = cluster_in(pbsnodes_text);
  const Discovery found = discover(cluster);
  EXPECT_THAT(
      models_in(found),
      ElementsAre("a100: a100 in 'nvgpu' as 'gpu_model=A100', 4 GPUs, 64 cores, 22 GiB, 3600 s",
                  "v100: v100 in 'nvgpu' as 'gpu_type=v100', 4 GPUs, 36 cores, 90 GiB, 3600 s"));
  EXPECT_THAT(found.not_placed, ElementsAre("odd: cannot count the GPUs of 'ngpus = unlimited'"));
  EXPECT_FALSE(cluster.nodes.at("c2").takes_jobs());
}

TEST(Discover, AsksPbsForNoResourceThatHoldsASeparator) {
  for (const std::string resource : {"gpu_type = a100:80gb", "gpu_type = a100=80gb"}) {
    const Cluster cluster =
        cluster_in("c1\n  resources_available.ngpus = 4\n  resources_available." + resource + "\n");
    EXPECT_THAT(discover(cluster).not_placed, ElementsAre(HasSubstr("--map gpu=TARGET")));
    EXPECT_THAT(models_in(discover(cluster, {{"gpu", "a100"}})),
                ElementsAre(HasSubstr("gpu: a100 in '' as '', 4 GPUs")));
  }
}

TEST(Discover, AsksForNoMoreMemoryThanAProfileHolds) {
  EXPECT_THAT(models_in(discover(cluster_in("NODELIST GRES MEMORY\nn1 gpu:a100:1 512000000\n"))),
              ElementsAre(HasSubstr("65536 GiB")));
}

TEST(Discover, ListsWhatItCannotPlaceAndKeepsTheRest) {
  const Cluster cluster = cluster_in(
      "NODELIST GRES\nn[1-4] gpu:l40s:2\nn5 gpu:a100:many\nn[6 gpu:a100:4\nn7\nn$8 gpu:a100:4\n"
      "n9 gpu:a100:4\n");
  const Discovery found = discover(cluster);
  EXPECT_THAT(models_in(found), ElementsAre(HasSubstr("a100: a100")));
  EXPECT_THAT(found.not_placed,
              ElementsAre(HasSubstr("'l40s' on 4 nodes (n1, n2, n3, ...)"),
                          HasSubstr("n5: cannot count"), HasSubstr("in:4: 'n[6' is not a list"),
                          HasSubstr("in:5: it has fewer"), HasSubstr("in:6: 'n$8' is not")));
  EXPECT_THAT(found.profile, HasSubstr("# n5: cannot count"));
  EXPECT_THAT(models_in(discover(cluster, {{"l40s", "l40"}})), Contains(HasSubstr("l40s: l40 in")));
}

TEST(Discover, SaysHowToGetTheColumnsThatPlainSinfoLacks) {
  EXPECT_THAT(test::message_of<InputError>(
                  [] { cluster_in("PARTITION AVAIL TIMELIMIT NODES STATE NODELIST\n"); }),
              HasSubstr("sinfo --Node --format"));
}

TEST(Discover, DamageToOneLineNeverCostsTheOthersNorSpoilsTheProfile) {
  constexpr std::string_view signs = "[]():,|=-*\"\\# 09\t\x01\xFF";
  test::Random random(6);
  for (const char* text : {sinfo_text, scontrol_text, pbsnodes_text}) {
    const TextFile whole = TextFile::from_text("in", text);
    for (int trial = 0; trial < 150; ++trial) {
      TextFile file = whole;
      std::string& line = file.lines[random.between(2, static_cast<int>(file.lines.size()) - 1)];
      for (int edit = 0; edit < 3; ++edit) {
        line.replace(random.between(0, static_cast<int>(line.size())), random.between(0, 3), 1,
                     signs[random.between(0, static_cast<int>(signs.size()) - 1)]);
      }
      EXPECT_THAT(models_in(discover(parse_cluster(file))), testing::Not(IsEmpty())) << line;
    }
  }
}

TEST(Sweep, FindsTheNodesOfAModel) {
  const Cluster slurm = cluster_in(sinfo_text);
  Model model;
  model.request = "gpu:P100";
  EXPECT_THAT(nodes_of(model, slurm), ElementsAre(Pair("both", 1)));
  model.request = "gpu:v100";
  model.partition = "debug";
  EXPECT_THAT(nodes_of(model, slurm), ElementsAre(Pair("nid00111", 4)));
  model = {};
  model.constraint = "a100|h200&skylake";
  EXPECT_THAT(nodes_of(model, slurm), ElementsAre(Pair("plain1", 2), Pair("plain2", 2)));
  model.partition = "routing";
  model.request = "gpu_type=v100";
  EXPECT_THAT(nodes_of(model, cluster_in(pbsnodes_text)),
              ElementsAre(Pair("c1", 4), Pair("odd", 0)));
}

class DiscoverCommand : public test::ProgramTest {};

TEST_F(DiscoverCommand, KeepsAnEditedProfile) {
  write("nodes.txt", sinfo_text);
  write("site.toml", "# mine");
  const std::string command = "runnel-site discover --from nodes.txt --output site.toml";
  EXPECT_EQ(shell(command).code, 2);
  EXPECT_EQ(read("site.toml"), "# mine");
  EXPECT_EQ(shell(command + " --force").code, 0);
  EXPECT_THAT(read("site.toml"), HasSubstr("[models.v100]"));
}

TEST_F(DiscoverCommand, WritesNoProfileWithoutAModel) {
  write("nodes.txt", "n1 gpu:k80:2\n");
  const test::Outcome outcome = shell("runnel-site discover --from nodes.txt");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("--map k80=TARGET"));
}

}  // namespace
}  // namespace runnel::site::cluster
