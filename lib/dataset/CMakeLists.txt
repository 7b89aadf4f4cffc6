demoforge_library(dataset
  audit.cpp card.cpp compare.cpp copy.cpp derive.cpp episode.cpp estimate.cpp fill.cpp generate.cpp
  generator.cpp index.cpp
  manifest.cpp pipeline.cpp release.cpp release_writer.cpp reproduce.cpp signature.cpp
  statistics.cpp task.cpp totals.cpp verify.cpp windows.cpp
  storage/compression.cpp storage/hdf5_reader.cpp storage/hdf5_writer.cpp storage/npy.cpp
  storage/npz.cpp storage/shard.cpp storage/tar.cpp)
target_link_libraries(demoforge_dataset
  PUBLIC demoforge::core
  PRIVATE hdf5::hdf5 LibArchive::LibArchive OpenSSL::Crypto PkgConfig::deflate PkgConfig::zstd)
