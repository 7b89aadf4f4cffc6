add_library(demoforge_cli STATIC cli.cpp generate.cpp summary.cpp)
target_link_libraries(demoforge_cli PUBLIC demoforge::tasks PRIVATE CLI11::CLI11)

add_executable(demoforge
  audit.cpp bench.cpp filter.cpp fonts.cpp glyph.cpp info.cpp main.cpp merge.cpp reproduce.cpp select.cpp
  sign.cpp verify.cpp view.cpp)
target_link_libraries(demoforge PRIVATE demoforge_cli demoforge::export)

if(DEMOFORGE_TRAINER)
  add_executable(demoforge-train ablate.cpp eval.cpp train.cpp train_main.cpp)
  target_link_libraries(demoforge-train PRIVATE demoforge_cli demoforge::learn)
endif()
