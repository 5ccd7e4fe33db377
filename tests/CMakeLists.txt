find_package(GTest REQUIRED)
configure_file(paths.hpp.in paths.hpp)
add_library(runnel_test_programs STATIC programs.cpp)
target_link_libraries(runnel_test_programs PUBLIC runnel_support fmt::fmt GTest::gmock
                      nlohmann_json::nlohmann_json)
add_test(NAME tutorial_listings
         COMMAND ${CMAKE_COMMAND} -DPAGE=${PROJECT_SOURCE_DIR}/docs/tutorial.md
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/docs/listings.cmake)
if(RUNNEL_SITE)
  add_subdirectory(site)
endif()
if(NOT RUNNEL_MINI_APPS)
  return()
endif()
find_package(LAPACK REQUIRED)

include(headers.cmake)

# Tests that run on the device, inside one Job.
add_executable(runtime_tests backends/math_test.cpp backends/native_stream_test.cpp core/blas_test.cpp
               core/collectives_test.cpp core/comm_test.cpp core/random_programs_test.cpp
               core/reduce_test.cpp core/routes_test.cpp core/runtime_test.cpp)
runnel_compile_in_batches(runtime_tests)
runnel_plain_sources(runtime_tests device_main.cpp USES GTest::gmock)
target_link_libraries(runtime_tests PRIVATE Runnel::core GTest::gmock)

add_executable(mini_app_tests hpl/lu_test.cpp hpl/panel_test.cpp hpl/unpivoted_test.cpp
               apps/burn/loads_test.cpp)
runnel_compile_in_batches(mini_app_tests)
runnel_plain_sources(mini_app_tests device_main.cpp blocksparse/algebra_test.cpp
                     blocksparse/costs_test.cpp blocksparse/multiply_test.cpp blocksparse/purify_test.cpp
                     md/charmm_test.cpp md/divided_test.cpp md/molecules_test.cpp md/simulation_test.cpp
                     apps/suite/gather_test.cpp apps/suite/workload_test.cpp
                     apps/links/probes_test.cpp
                     USES GTest::gmock nlohmann_json::nlohmann_json)
target_link_libraries(mini_app_tests PRIVATE runnel_apps GTest::gmock LAPACK::LAPACK)

# Tests of readers and rules, and tests that start the programs as a user would.
add_executable(program_tests)
runnel_plain_sources(program_tests core/placement_test.cpp
                     apps/blocksparse_test.cpp apps/command_test.cpp apps/hpl_test.cpp
                     apps/hpl_mxp_test.cpp
                     apps/doctor_test.cpp backends/fragments_test.cpp
                     apps/md_commands_test.cpp apps/md_files_test.cpp apps/md_random_scripts_test.cpp
                     apps/md_memory_test.cpp apps/md_molecules_test.cpp apps/md_oracle_test.cpp
                     apps/md_test.cpp apps/namd/deck_test.cpp
                     blocksparse/matrix_market_test.cpp
                     blocksparse/perf_file_test.cpp
                     hpl/input_test.cpp hpl/refinement_test.cpp hpl/report_test.cpp
                     layering_test.cpp md/cells_test.cpp md/files_test.cpp md/script_test.cpp
                     md/program_test.cpp md/topology_test.cpp
                     support/half_test.cpp support/text_test.cpp blocksparse/dense_plan_test.cpp
                     USES GTest::gmock nlohmann_json::nlohmann_json)
target_link_libraries(program_tests PRIVATE runnel_apps runnel_test_programs GTest::gmock_main)
add_library(corrupt_gemm MODULE corrupt_gemm.cpp)
target_include_directories(corrupt_gemm SYSTEM PRIVATE ${RUNNEL_CBLAS_HEADERS})
target_link_libraries(corrupt_gemm PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(corrupt_gemm PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(program_tests runnel xhpl runtime_tests corrupt_gemm)
if(RUNNEL_SITE)
  add_dependencies(program_tests runnel-site)
endif()

add_test(NAME runtime COMMAND runtime_tests --gtest_brief=1)
add_test(NAME mini_apps COMMAND mini_app_tests --gtest_brief=1)
add_test(NAME programs COMMAND program_tests --gtest_brief=1)
set(tests runtime mini_apps programs)
if(RUNNEL_SIMULATED_WAVEFRONTS) # The tests of larger problems would take hours.
  add_test(NAME wavefronts COMMAND mini_app_tests --gtest_brief=1 --gtest_filter=Each/*/tuned:Ties*)
  list(APPEND tests wavefronts)
endif()
add_subdirectory(robustness)
add_test(NAME robustness COMMAND robustness_tests --gtest_brief=1)
add_subdirectory(apps/suite)
add_test(NAME suite COMMAND suite_tests --gtest_brief=1)
list(APPEND tests robustness suite)
runnel_optimise_lightly(program_tests_plain robustness_tests_plain suite_tests_plain)
function(add_test_on_ranks program ranks)
  add_test(NAME ${program}_on_${ranks}
           COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:${program}> ${ARGN})
  set(tests ${tests} ${program}_on_${ranks} PARENT_SCOPE)
endfunction()
foreach(ranks 2 3 4)
  add_test_on_ranks(runtime_tests ${ranks} --gtest_brief=1 --gtest_filter=*OnRanks*)
endforeach()
foreach(ranks 2 3 4 6)
  add_test_on_ranks(mini_app_tests ${ranks} --gtest_brief=1 --gtest_filter=*OnRanks*)
endforeach()
if(RUNNEL_EXAMPLES)
  add_test_on_ranks(halo_stencil 3 --share-devices)
  add_test_on_ranks(conjugate_gradient 3 --share-devices)
  add_test_on_ranks(solve_system 4 --share-devices)
  add_test_on_ranks(heat_1_kernel 1)
  add_test_on_ranks(heat_2_steps 1)
  add_test_on_ranks(heat_3_ranks 2 --share-devices)
  add_test_on_ranks(heat_4_overlap 2 --share-devices)
  add_test_on_ranks(heat_5_trace 3 --share-devices --shuffle)
  if(TARGET openacc_lane)
    add_test_on_ranks(openacc_lane 1)
  endif()
endif()

# Open MPI is told that root, and more ranks than cores, are fine. Threads that spin would starve
# each other there.
set(environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe # Open MPI 5's name for the next.
    OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_ess_singleton_isolated=1
    OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive OPENBLAS_NUM_THREADS=1)
if(RUNNEL_SANITIZE)
  add_library(keep_plugins_loaded OBJECT keep_plugins_loaded.cpp)
  foreach(program runnel xhpl runtime_tests mini_app_tests halo_stencil solve_system
          conjugate_gradient openacc_lane heat_1_kernel heat_2_steps heat_3_ranks heat_4_overlap heat_5_trace)
    if(TARGET ${program})
      target_sources(${program} PRIVATE $<TARGET_OBJECTS:keep_plugins_loaded>)
    endif()
  endforeach()
  # ThreadSanitizer cannot see into the OpenMP library, so kernels get one thread. GCC 12's
  # LeakSanitizer can crash on its guess at the size of a plugin's thread-local storage.
  list(APPEND environment OMP_NUM_THREADS=1
       LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0
       ASAN_OPTIONS=allocator_may_return_null=1:verify_asan_link_order=0:intercept_tls_get_addr=0)
endif()
set_tests_properties(${tests} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900)
# With this many ranks on few cores, waking a second thread takes longer than these small kernels.
# The same tests run with two threads on one to three ranks.
set_property(TEST mini_app_tests_on_4 mini_app_tests_on_6 APPEND PROPERTY ENVIRONMENT OMP_NUM_THREADS=1)
# Jobs of Open MPI that run side by side race to make and remove a folder that they share.
foreach(test IN LISTS tests)
  set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT
               OMPI_MCA_orte_tmpdir_base=${CMAKE_CURRENT_BINARY_DIR}/mpi/${test})
endforeach()
