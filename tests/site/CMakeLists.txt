# One program for each part of runnel-site, from the sources in the folder of that name.
foreach(part cluster compare report network)
  file(GLOB sources CONFIGURE_DEPENDS ${part}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(site_${part}_tests ${sources})
  runnel_compile_in_batches(site_${part}_tests)
  runnel_optimise_lightly(site_${part}_tests)
  target_link_libraries(site_${part}_tests PRIVATE runnel_site_${part} runnel_test_programs
                        GTest::gmock_main)
  add_dependencies(site_${part}_tests runnel-site)
  add_test(NAME site_${part} COMMAND site_${part}_tests --gtest_brief=1)
endforeach()
