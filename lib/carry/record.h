#pragma once

#include "demoforge/carry/environment.h"
#include "demoforge/dataset/episode.h"

// A carrying episode's arrays and metadata, which docs/carry.md describes.
namespace demoforge::carry {

// Plays an episode and keeps its steps.
class Recorder {
 public:
  explicit Recorder(const Scenario& scenario) : environment_(scenario) {}

  const Referee& referee() const { return environment_.referee(); }
  void step(Action action, Action teacher_action);
  // `metadata` holds the key, the attempt and the policies; the rest is added here.
  dataset::Episode finish(Json metadata) const;

 private:
  Environment environment_;
  std::vector<Proprioception> proprioception_;
  std::vector<Sphere> spheres_;
  std::vector<ContactMap> contact_maps_;
  std::vector<Robot::Configuration> configurations_;
  std::vector<WholeBody::State> controller_states_;
  std::vector<float> kicks_;
  std::vector<Action> actions_;
  std::vector<Action> teacher_actions_;
  std::vector<double> rewards_;
};

// A typed view of an episode, to which it refers.
struct Record {
  // Throws DataError unless the metadata and the arrays' types and shapes are right.
  explicit Record(const dataset::Episode& episode);

  size_t steps() const { return actions.size(); }
  Scenario scenario() const;
  Observation observation(size_t step) const {
    return {proprioception[step], spheres.subspan(step * count, count), contact_maps[step]};
  }

  const Json& metadata;
  size_t count;  // of spheres
  std::span<const Proprioception> proprioception;
  std::span<const Sphere> spheres;
  std::span<const ContactMap> contact_maps;
  std::span<const Action> actions;
  std::span<const Action> teacher_actions;
};

}  // namespace demoforge::carry
