demoforge_library(export film.cpp image_files.cpp page.cpp push_tracks.cpp report.cpp)
target_link_libraries(demoforge_export PUBLIC demoforge::push PRIVATE GIF::GIF OpenSSL::Crypto PNG::PNG)
