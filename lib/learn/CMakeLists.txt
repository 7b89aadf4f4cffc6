# The few files that see libtorch are slow to compile, so they share a precompiled header.
add_library(demoforge_networks OBJECT
  model.cpp optimizer.cpp trainer.cpp carry/encoders.cpp carry/networks.cpp
  push/backbones.cpp push/baselines.cpp push/mixture.cpp shelf/networks.cpp shelf/unet.cpp)
target_link_libraries(demoforge_networks PRIVATE demoforge::tasks torch)
demoforge_include_root(demoforge_networks learn ${CMAKE_CURRENT_SOURCE_DIR})
target_precompile_headers(demoforge_networks PRIVATE <torch/nn/module.h> <nlohmann/json.hpp>)
target_compile_options(demoforge_networks PRIVATE -O1)  # the time is spent inside libtorch
# Newer libtorch brings its own fmt headers, which hide those of the library that we link.
target_compile_definitions(demoforge_networks PRIVATE FMT_HEADER_ONLY)

demoforge_library(learn
  data.cpp jobs.cpp recipe.cpp run.cpp safetensors.cpp
  carry/ablation.cpp carry/carrier.cpp carry/curriculum.cpp carry/dagger.cpp carry/experience.cpp
  carry/inputs.cpp carry/jobs.cpp carry/ppo.cpp
  push/agent.cpp push/closed_loop.cpp push/demonstrations.cpp push/design.cpp push/encoding.cpp
  push/jobs.cpp push/outline.cpp push/sampler.cpp
  shelf/courses.cpp shelf/evaluation.cpp shelf/knowledge.cpp shelf/lookahead.cpp shelf/mind.cpp
  shelf/planners.cpp shelf/states.cpp shelf/training.cpp
  $<TARGET_OBJECTS:demoforge_networks>)
target_link_libraries(demoforge_learn
  PUBLIC demoforge::tasks
  PRIVATE demoforge::export $<LINK_ONLY:torch> ${CMAKE_DL_LIBS})
