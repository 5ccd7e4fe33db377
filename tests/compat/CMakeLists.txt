# A user's project: it sees Runnel only as an installed package.
cmake_minimum_required(VERSION 3.21)
project(RunnelCompat LANGUAGES CXX)
find_package(Runnel 0.1 REQUIRED)

foreach(library core hpl blocksparse md)
  add_executable(uses_${library} programs/uses_${library}.cpp)
  target_link_libraries(uses_${library} PRIVATE Runnel::${library})
endforeach()
