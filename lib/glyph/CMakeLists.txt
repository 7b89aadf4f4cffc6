demoforge_library(glyph
  body.cpp body_file.cpp build_body.cpp characters.cpp coverage.cpp font.cpp font_lock.cpp
  polygons.cpp svg.cpp)
target_link_libraries(demoforge_glyph
  PUBLIC demoforge::core
  PRIVATE Freetype::Freetype GEOS::geos_c PkgConfig::clipper)
