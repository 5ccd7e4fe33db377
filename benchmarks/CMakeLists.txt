add_executable(task_chain task_chain.cpp)
target_link_libraries(task_chain PRIVATE Runnel::core)

if(TARGET CUDA::cusolver AND RUNNEL_BACKEND STREQUAL "cuda")
  add_executable(lu_against_cusolver lu_against_cusolver.cpp)
  target_link_libraries(lu_against_cusolver PRIVATE Runnel::hpl CUDA::cusolver)
endif()
