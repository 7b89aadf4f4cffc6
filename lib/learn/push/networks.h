#pragma once

#include <cstdint>
#include <memory>
#include <string>

// The pushing policies' networks. For a batch of B situations they take:
//   features  [B, F]           from an Encoding
//   letters   [B]              places in the alphabet
//   frames    [B, 2, S, S, 3]  uint8, for the baselines that see images
//   actions   [B, H, 2] and mask [B, H], to train on; the mask has a mean of 1, and is 0
//                              past the episode's end
//   noise     [B, kNoiseSize]  standard normal, for the query "actions", which gives [B, H, 2]
// A mixture that sees images also trains on pose_frames [P, S, S, 3], pose_letters [P] and poses
// [P, 3], and answers the query "poses" from the first two.
namespace demoforge::learn {

class Network;

inline constexpr int kChunkSteps = 16;  // what the generative baselines predict
inline constexpr int kNoiseSize = 2 * kChunkSteps;

struct NetworkShape {
  std::string kind;
  int64_t features;
  int64_t alphabet_size;  // 0 for a policy that is not told the letter
  bool sees_images;
  int64_t width;
  int64_t blocks;
  double temperature;
};

std::shared_ptr<Network> make_baseline(const NetworkShape& shape);
std::shared_ptr<Network> make_mixture(const NetworkShape& shape);

}  // namespace demoforge::learn
