# These also build on their own, against an installation.
cmake_minimum_required(VERSION 3.21)
project(RunnelExamples LANGUAGES CXX)
if(NOT TARGET Runnel::core)
  find_package(Runnel REQUIRED)
endif()

add_executable(halo_stencil halo_stencil.cpp)
target_link_libraries(halo_stencil PRIVATE Runnel::core)

add_executable(conjugate_gradient conjugate_gradient.cpp)
target_link_libraries(conjugate_gradient PRIVATE Runnel::core)

add_executable(solve_system solve_system.cpp)
target_link_libraries(solve_system PRIVATE Runnel::hpl)

add_subdirectory(openacc)
add_subdirectory(tutorial)
