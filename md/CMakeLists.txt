runnel_library(md
  KERNELS cell_grid.cpp cells.cpp global_list.cpp halo.cpp migration.cpp neighbors.cpp
          pair_coul_cut.cpp pair_coul_dsf.cpp pair_eam.cpp pair_lj_cut.cpp particles.cpp signals.cpp
          simulation.cpp tallies.cpp thermostat.cpp tile_list.cpp transfer.cpp
  PLAIN decomposition.cpp direct_sum.cpp eam_tables.cpp pair_settings.cpp system.cpp timings.cpp
        input/bounds.cpp input/data_file.cpp input/digest.cpp input/eam_file.cpp input/expression.cpp
        input/interpreter.cpp input/lattice.cpp input/output_commands.cpp input/pair_commands.cpp
        input/run_commands.cpp input/script.cpp input/setup_commands.cpp input/variables.cpp
        input/velocities.cpp
        output/data_writer.cpp output/dump.cpp output/log.cpp output/number_format.cpp
        output/run_output.cpp output/thermo.cpp
  LINKS Runnel::core)
