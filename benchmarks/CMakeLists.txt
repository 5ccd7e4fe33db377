add_executable(task_chain task_chain.cpp)
target_link_libraries(task_chain PRIVATE Runnel::core)

# CMake takes a cuSOLVER from any toolkit that it can see, so ask whether this toolkit has one.
if(RUNNEL_BACKEND STREQUAL "cuda")
  find_file(RUNNEL_CUSOLVER_HEADER cusolverDn.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH)
endif()
if(RUNNEL_CUSOLVER_HEADER)
  add_executable(lu_against_cusolver lu_against_cusolver.cpp)
  target_link_libraries(lu_against_cusolver PRIVATE Runnel::hpl CUDA::cusolver)
endif()
