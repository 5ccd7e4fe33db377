// The same scripts through Runnel and through LAMMPS.
#include <fmt/core.h>

#include "tests/apps/md_oracle.hpp"
#include "tests/md/potentials.hpp"

namespace runnel::test {
namespace {

/// Of types 1 and 2.
std::string two_slabs(const std::string& lattice) {
  return "lattice " + lattice + R"(
region box block 0 4 0 5 0 8
create_box 2 box
region lower block INF INF INF INF 0 3.9
region upper block INF INF INF INF 3.95 INF
create_atoms 1 region lower
create_atoms 2 region upper
)";
}

TEST_F(MdOracle, EqualsLammpsOnEveryLattice) {
  for (const std::string lattice : {"sc 0.8", "bcc 0.9", "fcc 0.85", "hcp 0.9", "diamond 0.5"}) {
    expect_the_numbers_of_lammps("lattice " + lattice + R"(
region box block -2 3 0 4 1 4
create_box 1 box
create_atoms 1 box
mass 1 1.5
velocity all create 2 4242 loop geom dist gaussian
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
neigh_modify delay 4 every 2 check yes
fix 1 all nve
thermo 25
run 60)");
  }
}

TEST_F(MdOracle, EqualsLammpsOnMixturesInEveryUnitStyle) {
  for (const std::string settings :
       {"units real\nvariable e equal 0.24\nvariable mix string arithmetic",
        "units metal\nvariable e equal 0.01\nvariable mix string sixthpower",
        "units metal\nvariable e equal 0.02\nvariable mix string geometric"}) {
    expect_the_numbers_of_lammps(settings + R"(
lattice fcc 5.3
region box block 0 5 0 5 0 6
create_box 2 box
region lower block INF INF INF INF 0 2.9
region upper block INF INF INF INF 15.5 INF units box
create_atoms 1 region lower
create_atoms 2 region upper
mass 1 40
mass 2 20
velocity all create 300 99 mom no
pair_style lj/cut 8
pair_coeff 1 1 $e 3.4
pair_coeff 2 2 $(v_e/2) 3.1 7
pair_modify mix ${mix} shift yes
neighbor 0.5 bin
neigh_modify delay 0
run 2
fix move all nve
thermo 30
run 70
reset_timestep 1000
run 45)");
  }
}

TEST_F(MdOracle, EqualsLammpsWithCharges) {
  for (const std::string style :
       {"cut 2.5 3\npair_coeff 1 2 1.1 0.9 2.2 2.7", "dsf 0.8 2.5", "cut 2.4", "dsf 0.3 2.3 3.1"}) {
    expect_the_numbers_of_lammps("atom_style charge\n" + two_slabs("fcc 0.8") +
                                 "pair_style lj/cut/coul/" + style + R"(
pair_coeff 1 1 1 1
pair_coeff 2 2 0.8 1.05
mass * 1
set type 1 charge 0.3
set type 2 charge -0.3
velocity all create 1.2 7
fix 1 all nve
variable sum equal evdwl+ecoul
thermo_style custom step atoms temp evdwl ecoul v_sum ke enthalpy density pxx pyy pzz lz time
thermo_modify norm no format float %.10g
thermo 20
run 50)");
  }
}

TEST_F(MdOracle, EqualsLammpsOnMetals) {
  write("a.eam", funcfl_text(63.5, 500, 1));
  write("b.eam", funcfl_text(58.7, 430, 1.2));
  write("ab.eam.alloy", setfl_text(false));
  write("ab.eam.fs", setfl_text(true));
  for (const auto& [units, style] : {std::pair{"metal", "eam\npair_coeff * * a.eam"},
                                     {"metal", "eam\npair_coeff 1 1 a.eam\npair_coeff 2 2 b.eam"},
                                     {"metal", "eam/fs\npair_coeff * * ab.eam.fs Bb Aa"},
                                     {"real", "eam/alloy\npair_coeff * * ab.eam.alloy Aa Bb"}}) {
    expect_the_numbers_of_lammps(
        fmt::format("units {}\n{}pair_style {}", units, two_slabs("fcc 3.6"), style) + R"(
velocity all create 1500 5 loop geom
neighbor 0.6 bin
fix 1 all nve
thermo_style custom step temp pe press pxx vol density
thermo 20
run 60)");
  }
}

TEST_F(MdOracle, EqualsLammpsUnderAThermostat) {
  for (const std::string settings :
       {"1 2 0.1", "1.5 0.5 0.2 tchain 1", "1 1 0.05 tchain 5 tloop 3 drag 0.4"}) {
    expect_the_numbers_of_lammps(two_slabs("fcc 0.8") + "mass * 1\nfix bath all nvt temp " +
                                 settings + R"(
pair_style lj/cut 2.5
pair_coeff * * 1 1
velocity all create 1.2 7
thermo 15
run 50
run 20
unfix bath
fix free all nve
run 10)");
  }
}

TEST_F(MdOracle, WritesDumpsAndDataAsLammpsDoesAndReadsThemBack) {
  const std::string start = "atom_style charge\npair_style lj/cut/coul/cut 2.5\n";
  const std::string motion =
      "fix 1 all nve\nthermo_style custom step temp pe press pxy pxz pyz\nthermo 10\n";
  expect_the_numbers_of_lammps(start + two_slabs("fcc 0.8") + R"(mass * 2
pair_coeff * * 1 1
set type 2 charge 0.1
velocity all create 3 7
dump 1 all atom 20 ${by}.atom
dump 2 all custom 30 ${by}.*.custom id type q mass x ys zu ix iy iz vx fy
dump 3 all xyz 25 ${by}.xyz
dump_modify 1 sort id
dump_modify 2 sort id format float %.6f
dump_modify 3 element Na Cl
fix 1 all nve
run 40
undump 1
run 20
write_data ${by}.data)");
  for (const char* suffix : {".atom", ".0.custom", ".60.custom", ".xyz"}) expect_same_files(suffix);
  for (const char* data : {"runnel.data\n", "lammps.data\n", "runnel.data\nreplicate 2 1 2\n"}) {
    expect_the_numbers_of_lammps(fmt::format("{}read_data {}{}run 20", start, data, motion));
  }
}

TEST_F(MdOracle, EqualsLammpsInOddCorners) {
  const std::string cube = "atom types\n0 3.3 xlo xhi\n0 3.3 ylo yhi\n0 3.3 zlo zhi\n\n";
  const std::string motion =
      "mass * 1\npair_style lj/cut 2.5\npair_coeff * * 1 1\nfix 1 all nve\nthermo 50\n";
  // The seeds depend on the last bits of the positions, and so on how those are wrapped.
  write("images", "far\n\n3 atoms\n1 " + cube +
                      "Atoms # argon\n\n1 1 0.1 0.2 0.3 3 0 0\n2 1 1.3 0.4 0.7 0 -3 0\n3 1 2.1 1.7 "
                      "1.9 0 0 5\n");
  expect_the_numbers_of_lammps("read_data images\nreplicate 1 1 2\n" + motion +
                               "velocity all create 1.44 87287 loop geom\nrun 100");
  write("lone",
        "no freedom\n\n1 atoms\n1 " + cube + "Atoms\n\n1 1 1 1 1\n\nVelocities\n\n1 2 0 0\n");
  expect_the_numbers_of_lammps("read_data lone\n" + motion + "run 100");
  expect_the_numbers_of_lammps(two_slabs("fcc 0.8") + motion + R"(pair_coeff 2 2 0 1 0
velocity all create 1 7
run 5
thermo_modify norm no
variable kept equal $(pe)
variable rounded equal round(-2.5)
thermo_style custom step pe v_kept v_rounded
run 0)");
}

TEST_F(MdOracle, KeepsAndReplacesOldFramesAsLammpsDoes) {
  for (const std::string by : {"runnel", "lammps"}) {
    for (const char* file : {".late", ".10", ".kept"}) write(by + file, "ITEM: TIMESTEP\n");
  }
  expect_the_numbers_of_lammps(
      with_line(example_input("melt.in"), 3, "variable cells index 3").text() + R"(
reset_timestep 5
dump late all atom 1000 ${by}.late
dump each all atom 10 ${by}.*
dump_modify each append yes
dump kept all atom 10 ${by}.kept
run 10
dump_modify kept append no
run 20)");
  for (const auto& [file, frames] : {std::pair{".late", 0}, {".10", 2}, {".kept", 3}}) {
    for (const std::string by : {"runnel", "lammps"}) {
      EXPECT_EQ(occurrences(read(by + file), "TIMESTEP"), frames) << by << file;
    }
  }
}

}  // namespace
}  // namespace runnel::test
