cmake_minimum_required(VERSION 3.18)
project(zerodim_reference LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
# The time goes to a few core files, so the many files of ops can be built quickly.
set(CMAKE_CXX_FLAGS_RELEASE "-O1")
set_source_files_properties(num.cpp tensor.cpp evaluate.cpp registry.cpp PROPERTIES COMPILE_OPTIONS -O2)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp ops/*.cpp)
nanobind_add_module(_native NOMINSIZE ${sources})
target_compile_options(_native PRIVATE -Wall -ffp-contract=off)
install(TARGETS _native LIBRARY DESTINATION zerodim_backends/reference)
