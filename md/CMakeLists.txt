runnel_library(md
  KERNELS domain/cell_grid.cpp domain/cells.cpp domain/exchange/halo.cpp
          domain/exchange/migration.cpp domain/open_box.cpp domain/particles.cpp domain/status.cpp
          domain/exchange/transfer.cpp simulation.cpp
          engine.cpp minimization.cpp statistics_meter.cpp thermo_meter.cpp integrate/force_sum.cpp
          integrate/integrators.cpp integrate/momentum.cpp integrate/shake.cpp integrate/start_state.cpp
          neighbors/long_list.cpp neighbors/neighbors.cpp neighbors/quad_list.cpp neighbors/quads.cpp
          neighbors/tile_list.cpp neighbors/global_list.cpp
          forces/bonded/bonded.cpp forces/bonded/special_forces.cpp forces/mesh/mesh.cpp
          forces/mesh/poisson.cpp forces/mesh/slabs.cpp forces/mesh/splines.cpp
          forces/pair/embedded_atom.cpp forces/forces.cpp forces/mixed_forces.cpp
  PLAIN domain/axis_cells.cpp domain/decomposition.cpp forces/mesh/mesh_layout.cpp
        forces/pair/registry.cpp integrate/line_search.cpp
        molecules/faults.cpp molecules/signatures.cpp molecules/special_pairs.cpp
        verify/bonded_sum.cpp verify/direct_sum.cpp verify/ewald_sum.cpp verify/excerpt.cpp
        model/box.cpp model/completeness.cpp model/expression.cpp model/force_field/mesh_settings.cpp
        model/force_field/pair_settings.cpp model/removal.cpp model/share.cpp model/system.cpp
        model/force_field/tail.cpp model/topology.cpp
        input/assembly.cpp input/clusters.cpp input/deletion.cpp input/lattice.cpp input/region.cpp
        input/replicate.cpp input/velocities.cpp
        input/lammps/check.cpp input/lammps/files/data_file.cpp input/lammps/files/data_terms.cpp
        input/lammps/digest.cpp input/lammps/files/eam_file.cpp input/lammps/interpreter.cpp
        input/lammps/program.cpp input/lammps/files/restart_reader.cpp
        input/lammps/files/restart_writer.cpp
        input/lammps/script.cpp input/lammps/script_files.cpp input/lammps/script_state.cpp
        input/lammps/variables.cpp
        input/lammps/commands/atom_commands.cpp input/lammps/commands/bonded_commands.cpp
        input/lammps/commands/box_commands.cpp input/lammps/commands/compute_commands.cpp
        input/lammps/commands/control_commands.cpp input/lammps/commands/fix_commands.cpp
        input/lammps/commands/fix_styles.cpp input/lammps/commands/geometry_commands.cpp
        input/lammps/commands/group_commands.cpp input/lammps/commands/kspace_commands.cpp
        input/lammps/commands/nose_hoover_fix.cpp input/lammps/commands/output_commands.cpp
        input/lammps/commands/pair_commands.cpp input/lammps/commands/run_commands.cpp
        input/lammps/commands/thermo_commands.cpp input/lammps/commands/velocity_commands.cpp
        input/namd/actions.cpp input/namd/charmm_parameters.cpp input/namd/force_field.cpp
        input/namd/keywords.cpp input/namd/parameters.cpp input/namd/settings.cpp input/namd/start.cpp
        input/namd/state_files.cpp input/namd/structure.cpp input/namd/xplor_parameters.cpp
        output/namd/files.cpp output/namd/log.cpp
        output/computes.cpp output/data_writer.cpp output/dump.cpp output/log.cpp
        output/merged_lines.cpp output/run_output.cpp output/run_values.cpp output/thermo.cpp
        output/thermo_table.cpp
  LINKS Runnel::core)
# Each takes longer to compile than a whole batch of the others.
set_source_files_properties(forces/forces.cpp forces/mixed_forces.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
