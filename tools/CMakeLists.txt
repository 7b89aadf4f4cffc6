add_library(demoforge_cli STATIC
  audit.cpp bench.cpp cli.cpp export.cpp filter.cpp fonts.cpp generate.cpp glyph.cpp info.cpp
  merge.cpp program.cpp reproduce.cpp select.cpp sign.cpp summary.cpp verify.cpp view.cpp)
target_include_directories(demoforge_cli INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(demoforge_cli PUBLIC demoforge::export PRIVATE CLI11::CLI11)

add_executable(demoforge main.cpp)
target_link_libraries(demoforge PRIVATE demoforge_cli)

if(DEMOFORGE_TRAINER)
  add_executable(demoforge-train ablate.cpp eval.cpp train.cpp train_main.cpp)
  target_link_libraries(demoforge-train PRIVATE demoforge_cli demoforge::learn)
endif()
