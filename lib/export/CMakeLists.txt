demoforge_library(export
  carry_tracks.cpp comparison.cpp film.cpp image_files.cpp page.cpp push_tracks.cpp report.cpp
  shelf_tracks.cpp
  formats/converter.cpp formats/export.cpp formats/hdf5_file.cpp formats/hub_card.cpp
  formats/minari.cpp formats/robomimic.cpp formats/sink.cpp formats/zarr.cpp)
target_link_libraries(demoforge_export
  PUBLIC demoforge::tasks
  PRIVATE GIF::GIF hdf5::hdf5 OpenSSL::Crypto)
