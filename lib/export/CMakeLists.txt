demoforge_library(export
  carry_tracks.cpp comparison.cpp film.cpp image_files.cpp page.cpp push_tracks.cpp report.cpp
  shelf_tracks.cpp)
target_link_libraries(demoforge_export
  PUBLIC demoforge::tasks
  PRIVATE GIF::GIF OpenSSL::Crypto PNG::PNG)
