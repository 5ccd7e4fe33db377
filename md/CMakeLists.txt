runnel_library(md
  KERNELS cells.cpp forces.cpp global_list.cpp neighbors.cpp simulation.cpp tile_list.cpp
  PLAIN direct_sum.cpp expression.cpp interpreter.cpp lattice.cpp log.cpp script.cpp setup_commands.cpp
        run_commands.cpp system.cpp velocities.cpp
  LINKS Runnel::core)
