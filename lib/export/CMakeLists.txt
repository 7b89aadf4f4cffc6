demoforge_library(export page.cpp)
target_link_libraries(demoforge_export PUBLIC demoforge::push PRIVATE GIF::GIF OpenSSL::Crypto PNG::PNG)
