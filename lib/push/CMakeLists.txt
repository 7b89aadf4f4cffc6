demoforge_library(push
  box2d_world.cpp chipmunk_world.cpp planner.cpp reference_planner.cpp start.cpp world.cpp
  fast/kernel.cpp fast/objective.cpp fast/planner.cpp fast/roadmap.cpp fast/surface_field.cpp)
target_link_libraries(demoforge_push
  PUBLIC demoforge::glyph
  PRIVATE box2d::box2d ${CHIPMUNK_LIBRARY} PkgConfig::highway)
