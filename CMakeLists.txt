cmake_minimum_required(VERSION 3.25)
project(demoforge VERSION 0.1.0 LANGUAGES C CXX)  # FindHDF5 needs C

option(DEMOFORGE_TESTS "Build the tests" OFF)
option(DEMOFORGE_TRAINER "Build demoforge-train (needs libtorch)" ON)
option(DEMOFORGE_FUZZERS "Build the libFuzzer targets (needs Clang)" OFF)
set(DEMOFORGE_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# A fused multiply-add rounds differently, which would tie releases to an instruction set.
add_compile_options(-ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow
                    -Wno-missing-field-initializers)
# GCC 12 misfires on std::string and std::vector.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-stringop-overflow>")
if(DEMOFORGE_SANITIZE)
  add_compile_options(-fsanitize=${DEMOFORGE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${DEMOFORGE_SANITIZE})
endif()
if(DEMOFORGE_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Libraries.cmake)

add_subdirectory(lib/core)
add_subdirectory(lib/dataset)
add_subdirectory(lib/glyph)
add_subdirectory(lib/push)
add_subdirectory(lib/carry)
add_subdirectory(lib/shelf)
add_subdirectory(lib/tasks)
add_subdirectory(lib/export)
if(DEMOFORGE_TRAINER)
  add_subdirectory(lib/learn)
endif()
add_subdirectory(tools)
add_subdirectory(benchmarks)
add_subdirectory(tests/fuzz)
if(DEMOFORGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
