#pragma once

#include "demoforge/dataset/episode.h"
#include "demoforge/shelf/labels.h"

// A shelf episode is a scene's chain of states. docs/shelf.md describes its arrays and metadata.
namespace demoforge::shelf {

inline constexpr size_t kViewsPerState = 10;
using Views = std::array<uint8_t, kViewsPerState>;

// What fixes the arrays' shapes.
struct Sizes {
  Grid grid;
  size_t states, objects, pushes;
  int image_size;  // 0 stores no images
  bool stores_visibility;
};

class Recorder {
 public:
  Recorder(Scene scene, const Sizes& sizes);

  const Scene& scene() const { return scene_; }
  // Labels the current state, and returns the pushes that are valid.
  std::vector<size_t> label(std::span<const Push> pushes, const Views& views);
  // Moves on to the state that one of those leads to.
  void follow(size_t push);
  // `metadata` holds the key, the attempt, the seed and the layout; the rest is added here.
  dataset::Episode finish(Json metadata) &&;

 private:
  template <class Values>
  void store(const char* name, const Values& values);

  Scene scene_;
  Sizes sizes_;
  dataset::Episode episode_;
  std::map<std::string, size_t> stored_bytes_;
  std::vector<Pushed> outcomes_;
};

// A typed view of an episode, to which it refers.
struct Record {
  // Throws DataError unless the metadata and the arrays' types and shapes are right.
  explicit Record(const dataset::Episode& episode);

  // One state's part of an array.
  template <class T>
  std::span<const T> at(const std::string& name, size_t state) const {
    const std::span<const T> all = episode.arrays.at(name).values<T>();
    return all.subspan(state * (all.size() / sizes.states), all.size() / sizes.states);
  }
  // The first state that holds an object, a push or an index that cannot be.
  std::optional<size_t> first_implausible_state() const;

  const dataset::Episode& episode;
  Sizes sizes;
};

}  // namespace demoforge::shelf
