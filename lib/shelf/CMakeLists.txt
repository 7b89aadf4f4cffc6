demoforge_library(shelf
  benchmark.cpp camera.cpp exploration.cpp grid.cpp images.cpp labels.cpp layout.cpp metrics.cpp
  object.cpp oracle.cpp plan.cpp push_world.cpp pushes.cpp record.cpp shadows.cpp task.cpp
  visibility.cpp)
target_link_libraries(demoforge_shelf
  PUBLIC demoforge::dataset
  PRIVATE box2d::box2d PkgConfig::highway)
