#include "demoforge/learn/model.h"

#include <ATen/Parallel.h>
#include <dlfcn.h>
#include <torch/cuda.h>
#include <torch/utils.h>
#include <torch/version.h>

#include "demoforge/core/error.h"
#include "demoforge/learn/network.h"

namespace demoforge::learn {
namespace {

// libtorch may or may not have been linked with OpenBLAS.
template <class Function>
Function* find_in_openblas(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

}  // namespace

Tensor to_tensor(const dataset::Array& array) {
  const std::vector<int64_t> shape(array.layout.shape.begin(), array.layout.shape.end());
  return torch::from_blob(
      const_cast<uint8_t*>(array.bytes.data()), shape,
      array.layout.dtype == dataset::Dtype::kUint8 ? torch::kUInt8 : torch::kFloat32);
}

Tensors to_tensors(const Batch& batch, torch::Device device) {
  Tensors tensors;
  for (const auto& [name, array] : batch) tensors[name] = to_tensor(array).to(device);
  return tensors;
}

dataset::Array to_array(const Tensor& tensor) {
  dataset::Array array = dataset::Array::allocate(
      {dataset::Dtype::kFloat32, {tensor.sizes().begin(), tensor.sizes().end()}});
  to_tensor(array).copy_(tensor.detach());
  return array;
}

Model::Model(std::shared_ptr<Network> network, const std::string& device)
    : network_(std::move(network)) {
  if (device != "cpu" && !(device.starts_with("cuda") && torch::cuda::is_available())) {
    throw InputError(
        "--device {}: this libtorch has only cpu; docs/training.md says how to build "
        "with CUDA",
        device);
  }
  network_->device = torch::Device(device);
  network_->to(network_->device);
}

int64_t Model::parameter_count() const {
  int64_t count = 0;
  for (const Tensor& parameter : network_->parameters()) count += parameter.numel();
  return count;
}

dataset::Array Model::predict(const std::string& query, const Batch& inputs) const {
  const c10::InferenceMode no_gradients;
  at::internal::lazy_init_num_threads();
  return to_array(network_->predict(query, to_tensors(inputs, network_->device)));
}

TensorFile Model::weights() const {
  TensorFile file;
  for (const auto& item : network_->named_parameters()) {
    file.tensors[item.key()] = to_array(item.value());
  }
  return file;
}

void Model::load_weights(const TensorFile& file, const std::string& source) {
  const torch::NoGradGuard no_gradients;
  const auto parameters = network_->named_parameters();
  for (const auto& item : parameters) {
    const auto found = file.tensors.find(item.key());
    if (file.tensors.size() != parameters.size() || found == file.tensors.end() ||
        to_tensor(found->second).sizes() != item.value().sizes()) {
      throw InputError("{}: the weights are of another network; {} does not fit", source,
                       item.key());
    }
    item.value().copy_(to_tensor(found->second));
  }
}

void seed_networks(uint64_t seed) {
  torch::manual_seed(seed);
}

void set_math_threads(int threads) {
  at::set_num_threads(threads);
  if (auto* set = find_in_openblas<void(int)>("openblas_set_num_threads")) set(threads);
}

std::string describe_math_libraries() {
  auto* blas = find_in_openblas<const char*()>("openblas_get_config");
  return fmt::format("libtorch {}, {}", TORCH_VERSION, blas != nullptr ? blas() : "not OpenBLAS");
}

}  // namespace demoforge::learn
