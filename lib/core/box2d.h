#pragma once

#include <box2d/box2d.h>
#include <fmt/core.h>

#include <string>

// For the source files of libraries that link Box2D.
namespace demoforge {

// Box2D fills its table of contact types at the first contact, without a lock.
inline void prepare_box2d_for_threads() {
  [[maybe_unused]] static const bool prepared = [] {
    b2World world({0, 0});
    b2BodyDef definition;
    definition.type = b2_dynamicBody;
    b2CircleShape circle;
    circle.m_radius = 1;
    world.CreateBody(&definition)->CreateFixture(&circle, 0);
    world.CreateBody(&definition)->CreateFixture(&circle, 0);
    world.Step(0, 1, 1);
    return true;
  }();
}

inline std::string box2d_version() {
  return fmt::format("Box2D {}.{}.{}", b2_version.major, b2_version.minor, b2_version.revision);
}

}  // namespace demoforge
