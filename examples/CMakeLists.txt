add_executable(halo_stencil halo_stencil.cpp)
target_link_libraries(halo_stencil PRIVATE Runnel::core)

add_executable(solve_system solve_system.cpp)
target_link_libraries(solve_system PRIVATE Runnel::hpl)
