#pragma once

#include "demoforge/dataset/storage/shard.h"

// Each container's own code. Others use shard.h.
namespace demoforge::dataset {

std::unique_ptr<ShardWriter> make_tar_writer(PendingFile& file);
Listing list_tar(const StoredFile& file);

std::unique_ptr<ShardWriter> make_hdf5_writer(PendingFile& file);
Listing list_hdf5(const StoredFile& file);
std::string hdf5_version();

}  // namespace demoforge::dataset
