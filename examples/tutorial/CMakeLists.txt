# The steps of docs/tutorial.md. They also build on their own, against an installation.
cmake_minimum_required(VERSION 3.21)
project(Heat LANGUAGES CXX)
if(NOT TARGET Runnel::core)
  find_package(Runnel 0.1 REQUIRED)
endif()

foreach(step 1_kernel 2_steps 3_ranks 4_overlap 5_trace)
  add_executable(heat_${step} ${step}.cpp)
  target_link_libraries(heat_${step} PRIVATE Runnel::core)
endforeach()
