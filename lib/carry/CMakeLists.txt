demoforge_library(carry
  engine_math.cpp fleet.cpp plan.cpp policy.cpp record.cpp reduced_model.cpp referee.cpp
  replayer.cpp robot.cpp robot_model.cpp scenario.cpp task.cpp whole_body.cpp)
target_link_libraries(demoforge_carry
  PUBLIC demoforge::dataset
  PRIVATE ${MUJOCO_LIBRARY} PkgConfig::highway)
