runnel_library(md
  KERNELS simulation.cpp domain/cell_grid.cpp domain/cells.cpp domain/halo.cpp domain/migration.cpp
          domain/particles.cpp domain/transfer.cpp forces/forces.cpp forces/pair/embedded_atom.cpp
          integrate/thermostat.cpp neighbors/neighbors.cpp neighbors/tile_list.cpp
  PLAIN domain/decomposition.cpp forces/pair/registry.cpp input/lattice.cpp
        input/velocities.cpp input/lammps/data_file.cpp input/lammps/eam_file.cpp
        input/lammps/interpreter.cpp input/lammps/script.cpp input/lammps/variables.cpp
        input/lammps/commands/output_commands.cpp input/lammps/commands/pair_commands.cpp
        input/lammps/commands/run_commands.cpp input/lammps/commands/setup_commands.cpp
        model/expression.cpp model/pair_settings.cpp model/system.cpp output/data_writer.cpp
        output/dump.cpp output/log.cpp output/run_output.cpp output/thermo.cpp verify/direct_sum.cpp
  LINKS Runnel::core)
