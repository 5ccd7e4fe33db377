add_executable(halo_stencil halo_stencil.cpp)
target_link_libraries(halo_stencil PRIVATE Runnel::core)
