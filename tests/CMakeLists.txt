find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(test_support STATIC support.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support
  PUBLIC demoforge::tasks GTest::gmock GTest::gtest_main PkgConfig::highway rapidcheck)
target_compile_definitions(test_support PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_compile_options(test_support PUBLIC -O1 -Wno-array-bounds)

function(demoforge_tests name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test_support)
  target_precompile_headers(${name} PRIVATE <gmock/gmock.h> <nlohmann/json.hpp>)
  gtest_discover_tests(${name} NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 TEST_FILTER -*PlantedRace
                       PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

demoforge_tests(library-tests
  carry/carry_test.cpp
  core/core_test.cpp
  dataset/generate_test.cpp dataset/storage_test.cpp
  glyph/glyph_test.cpp glyph/raster_oracle.cpp
  push/checks_test.cpp push/planner_test.cpp push/renderer_test.cpp push/world_test.cpp
  shelf/shelf_test.cpp)

target_link_libraries(library-tests PRIVATE Freetype::Freetype)

add_executable(font-sweep glyph/font_sweep.cpp glyph/raster_oracle.cpp)
target_link_libraries(font-sweep PRIVATE demoforge::tasks Freetype::Freetype)
add_test(NAME a_sample_of_each_font_is_what_freetype_draws
         COMMAND font-sweep 97 DejaVuSans.ttf FiraCode-Regular.ttf LiberationSans-Bold.ttf
                 Symbola_hint.ttf wqy-microhei.ttc)

if(DEMOFORGE_TRAINER)
  demoforge_tests(learn-tests learn/carry_test.cpp learn/loader_test.cpp learn/networks_test.cpp)
  target_link_libraries(learn-tests PRIVATE demoforge::learn torch)
endif()

if(DEMOFORGE_SANITIZE STREQUAL "thread")
  # parallel.cpp's annotations must not blind the sanitizer to a real race.
  add_test(NAME sanitizer_sees_a_planted_race
           COMMAND library-tests --gtest_also_run_disabled_tests --gtest_filter=*PlantedRace)
  set_tests_properties(sanitizer_sees_a_planted_race PROPERTIES PASS_REGULAR_EXPRESSION "data race")
endif()

# For clang-tidy. A test builds it against the installed package.
add_library(example OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/new_task/walk.cpp)
target_link_libraries(example PRIVATE demoforge::dataset)
