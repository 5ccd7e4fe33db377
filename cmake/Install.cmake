# cmake --install, the CMake package, the module file and CPack. A prefix holds one target's build,
# and can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(staged ${PROJECT_BINARY_DIR}/package)

foreach(program runnel xhpl runnel-site)
  if(TARGET ${program})
    # It keeps to the MPI, BLAS and toolkit that it was linked with.
    set_target_properties(${program} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${program})
  endif()
endforeach()

file(GLOB data CONFIGURE_DEPENDS sites docs/*.json)
foreach(path ${data} ${PROJECT_SOURCE_DIR}/examples)
  if(IS_DIRECTORY ${path})
    install(DIRECTORY ${path} DESTINATION ${CMAKE_INSTALL_DATADIR}/runnel)
  else()
    install(FILES ${path} DESTINATION ${CMAKE_INSTALL_DATADIR}/runnel)
  endif()
endforeach()
set(manual ${CMAKE_INSTALL_DATADIR}/doc/runnel)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE DESTINATION ${manual})
install(DIRECTORY docs DESTINATION ${manual})
if(RUNNEL_BUNDLED)
  install(DIRECTORY bundled/licences DESTINATION ${manual})
endif()

function(runnel_install_libraries)
  set(headers ${CMAKE_INSTALL_INCLUDEDIR}/runnel)
  set(roots ${PROJECT_SOURCE_DIR}/include/runnel ${RUNNEL_LINKED_HEADERS} ${RUNNEL_GENERATED_HEADERS})
  configure_file(cmake/InstallHeaders.cmake.in ${staged}/InstallHeaders.cmake @ONLY)
  install(SCRIPT ${staged}/InstallHeaders.cmake)

  foreach(name headers support backend core hpl blocksparse md)
    set_target_properties(runnel_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS runnel_${name} EXPORT Runnel INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    # What is only headers has been compiled in, so users of the package need not have it.
    get_property(links TARGET runnel_${name} PROPERTY INTERFACE_LINK_LIBRARIES)
    list(FILTER links EXCLUDE REGEX "nlohmann_json::")
    if(RUNNEL_BUNDLED)
      list(FILTER links EXCLUDE REGEX "fmt::")
    endif()
    set_property(TARGET runnel_${name} PROPERTY INTERFACE_LINK_LIBRARIES ${links})
  endforeach()

  # What lies in a cache or a bundle goes along, since those may be removed.
  if(RUNNEL_HIP_HEADERS)
    install(DIRECTORY ${RUNNEL_HIP_HEADERS}/hip DESTINATION ${headers}/hip-headers)
    target_include_directories(runnel_backend SYSTEM INTERFACE
                               $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${headers}/hip-headers>)
  endif()
  if(RUNNEL_KOKKOS_SOURCE)
    set(own_kokkos ${CMAKE_INSTALL_LIBDIR}/runnel/kokkos)
    install(DIRECTORY ${Kokkos_ROOT}/ DESTINATION ${own_kokkos} USE_SOURCE_PERMISSIONS)
    install(FILES ${RUNNEL_KOKKOS_SOURCE}/kokkos/LICENSE DESTINATION ${own_kokkos})
    foreach(folder Kokkos_DIR KokkosKernels_DIR)
      string(REPLACE ${Kokkos_ROOT} "\${PACKAGE_PREFIX_DIR}/${own_kokkos}" ${folder} ${${folder}})
    endforeach()
  endif()

  set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Runnel)
  configure_package_config_file(cmake/RunnelConfig.cmake.in ${staged}/RunnelConfig.cmake
                                INSTALL_DESTINATION ${package} NO_SET_AND_CHECK_MACRO)
  write_basic_package_version_file(${staged}/RunnelConfigVersion.cmake COMPATIBILITY SameMinorVersion)
  install(FILES ${staged}/RunnelConfig.cmake ${staged}/RunnelConfigVersion.cmake DESTINATION ${package})
  install(EXPORT Runnel NAMESPACE Runnel:: FILE RunnelTargets.cmake DESTINATION ${package})
endfunction()

set(flavour site)
if(RUNNEL_MINI_APPS)
  set(flavour ${RUNNEL_TARGET})
  runnel_install_libraries()
endif()

string(REPLACE ":" " " modules_of_the_build "$ENV{LOADEDMODULES}")
configure_file(cmake/modulefile.in ${staged}/modulefile @ONLY)
install(FILES ${staged}/modulefile DESTINATION share/modulefiles/runnel
        RENAME ${PROJECT_VERSION}-${flavour})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_FILE_NAME runnel-${PROJECT_VERSION}-${flavour}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CPACK_SOURCE_GENERATOR "") # ./build.sh bundle packs the source.
  include(CPack)
endif()
