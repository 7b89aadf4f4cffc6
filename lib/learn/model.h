#pragma once

#include <memory>

#include "demoforge/learn/batch.h"
#include "demoforge/learn/safetensors.h"

namespace demoforge::learn {

class Network;

// A network, for code that does not see libtorch. Any thread may call predict.
class Model {
 public:
  // Throws InputError if the device ("cpu", "cuda", "cuda:1") is not there.
  Model(std::shared_ptr<Network> network, const std::string& device);

  Network& network() const { return *network_; }
  int64_t parameter_count() const;
  // The network's answer to one of its queries, as float32.
  dataset::Array predict(const std::string& query, const Batch& inputs) const;

  TensorFile weights() const;
  // Throws InputError, naming `source`, if they are of another network.
  void load_weights(const TensorFile& file, const std::string& source);

 private:
  std::shared_ptr<Network> network_;
};

// Seeds the weights of the networks that are made next.
void seed_networks(uint64_t seed);
// For each operation of libtorch and its BLAS.
void set_math_threads(int threads);
// The versions of libtorch and its BLAS, and the BLAS kernel, on which a loss's last bits depend.
std::string describe_math_libraries();

}  // namespace demoforge::learn
