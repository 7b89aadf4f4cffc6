demoforge_library(push
  benchmark.cpp body_store.cpp box2d_world.cpp checks.cpp chipmunk_world.cpp demonstrate.cpp
  environment.cpp game.cpp glyph_set.cpp goals.cpp original_layout.cpp plan.cpp planner.cpp
  raster.cpp record.cpp reference_planner.cpp renderer.cpp replayer.cpp rollouts.cpp rules.cpp
  start.cpp task.cpp trials.cpp windows.cpp world.cpp
  fast/kernel.cpp fast/objective.cpp fast/planner.cpp fast/roadmap.cpp fast/surface_field.cpp)
target_link_libraries(demoforge_push
  PUBLIC demoforge::dataset demoforge::glyph
  PRIVATE box2d::box2d ${CHIPMUNK_LIBRARY} PkgConfig::highway)

if(DEMOFORGE_FUZZERS)
  # It reads no files, and Clang takes many minutes to instrument it for every instruction set.
  set_source_files_properties(fast/kernel.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
endif()
