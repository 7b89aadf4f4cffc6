#include "demoforge/learn/shelf/courses.h"

#include <numeric>

#include "demoforge/shelf/exploration.h"
#include "demoforge/shelf/labels.h"

namespace demoforge::learn {
namespace {

using namespace shelf;

constexpr size_t kPoolBatches = 8;

size_t draw_unvisited(const std::bitset<kCameras>& visited, Random& random) {
  for (;;) {
    if (const size_t camera = random.below(kCameras); !visited[camera]) return camera;
  }
}

template <class Sequence>
class Pool {
 public:
  Pool(const Mind& mind, const ShelfStates& states) : mind_(mind), states_(states) {}

  void clear() { sequences_.clear(); }

  // Different sequences, none of which is over.
  std::vector<Sequence*> draw(size_t size, Random& random) {
    sequences_.resize(kPoolBatches * size);
    std::vector<size_t> order(sequences_.size());
    std::iota(order.begin(), order.end(), 0);
    random.shuffle(order);
    std::vector<Sequence*> chosen;
    for (const size_t i : std::span(order).first(size)) {
      std::unique_ptr<Sequence>& sequence = sequences_[i];
      if (!sequence || sequence->steps_left == 0) {
        sequence = std::make_unique<Sequence>(
            mind_, states_.chains[random.below(states_.chains.size())], random);
      }
      --sequence->steps_left;
      chosen.push_back(sequence.get());
    }
    return chosen;
  }

 private:
  const Mind& mind_;
  const ShelfStates& states_;
  std::vector<std::unique_ptr<Sequence>> sequences_;
};

// Different views of one state.
struct Survey {
  Survey(const Mind& mind, const std::vector<ShelfState>& chain, Random& random)
      : state(random.below(2) == 0 ? chain[random.below(chain.size())]
                                   : chain[random.below(chain.size())].mirrored(mind.grid)),
        visibility(prisms_of(state.scene), mind.grid),
        seen_counts(mind.grid.voxels()),
        estimate(mind.grid, mind.heads),
        steps_left(4 + random.below(7)) {}

  std::vector<float> view_target() const {
    const auto views = static_cast<float>(std::max<size_t>(estimate.visited().count(), 1));
    std::vector<float> shares(seen_counts.begin(), seen_counts.end());
    for (float& share : shares) share /= views;
    return shares;
  }

  ShelfState state;
  Visibility visibility;
  Voxels seen_counts;
  Resolvability estimate;
  size_t steps_left;
};

std::vector<Resolvability*> estimates_of(const std::vector<Survey*>& surveys) {
  std::vector<Resolvability*> estimates;
  for (Survey* survey : surveys) estimates.push_back(&survey->estimate);
  return estimates;
}

// Returns the estimator's inputs.
Batch take_views(const Mind& mind, const std::vector<Survey*>& surveys, Random& random) {
  std::vector<Sight> sights;
  std::vector<size_t> cameras;
  for (Survey* survey : surveys) {
    const size_t camera = cameras.emplace_back(draw_unvisited(survey->estimate.visited(), random));
    sights.push_back(mind.look(survey->state.scene, camera));
    survey->visibility.add_seen(camera, survey->seen_counts);
  }
  return Resolvability::update(mind.estimator, estimates_of(surveys), sights, cameras);
}

// `forcing` is the chance that the true view target is fed back in place of the estimate.
Batch estimator_batch(const Mind& mind, const std::vector<Survey*>& surveys, double forcing,
                      Random& random) {
  const Grid& grid = mind.grid;
  for (Survey* survey : surveys) {
    if (random.uniform(0, 1) >= forcing) continue;
    std::ranges::copy(survey->view_target(), survey->estimate.view().begin());
  }
  Batch batch = take_views(mind, surveys, random);
  float* targets = add_floats(batch, "targets",
                              {surveys.size(), mind.heads * grid.layers, grid.across, grid.deep})
                       .data();
  for (const Survey* survey : surveys) {
    targets = std::ranges::copy(survey->view_target(), targets).out;
    const auto stored = std::span(survey->state.targets).first((mind.heads - 1) * grid.voxels());
    targets = std::ranges::transform(stored, targets, [](float value) { return value / 255; }).out;
  }
  return batch;
}

Batch policies_batch(const Mind& mind, const std::vector<Survey*>& surveys, Random& random) {
  take_views(mind, surveys, random);
  std::vector<Push> candidates;
  for (const Survey* survey : surveys) {
    std::ranges::copy(survey->state.pushes, std::back_inserter(candidates));
  }
  Batch batch = Resolvability::batch_of(estimates_of(surveys), candidates);
  const size_t size = surveys.size();
  float* by_view = add_floats(batch, "view_gains", {size, kCameras}).data();
  float* by_push = add_floats(batch, "push_gains", {size, candidates.size() / size}).data();
  float* valid = add_floats(batch, "valid", {size, candidates.size() / size}).data();
  for (const Survey* survey : surveys) {
    const size_t views = survey->estimate.visited().count();
    by_view =
        std::ranges::copy(view_gains(survey->visibility, survey->view_target(), views), by_view)
            .out;
    by_push = std::ranges::copy(survey->state.push_gains, by_push).out;
    valid = std::ranges::copy(survey->state.valid, valid).out;
  }
  return batch;
}

// Views and pushes along a chain of states.
struct Journey {
  Journey(const Mind& mind, const std::vector<ShelfState>& states, Random& random)
      : belief(mind.grid), steps_left(8 + random.below(kBudget - 7)) {
    const bool mirrors = random.below(2) == 1;
    for (const ShelfState& state : states)
      chain.push_back(mirrors ? state.mirrored(mind.grid) : state);
    scene = chain.front().scene;
    push_chance = random.uniform(0.05, 0.6);
  }

  void advance(const Mind& mind, Random& random) {
    size_t camera = draw_unvisited(visited, random);
    if (visited.count() >= 2 && pushes < chain.size() && random.uniform(0, 1) < push_chance) {
      const ShelfState& state = chain[pushes++];
      const Push& push = state.pushes[state.chosen_push];
      scene = state.outcome.scene;
      visited.reset();
      // Lookahead asks what a push would lead to, with no view and no word of a jam.
      const bool blind = random.below(4) == 0;
      belief.note_push(push, blind ? push.full_travel() : state.outcome.travel);
      if (blind) return;
      camera = camera_after(push, random);
    }
    visited.set(camera);
    const Sight sight = mind.look(scene, camera);
    for (const uint8_t kind : sight.classes) seen_kinds.set(kind);
    belief.note(sight);
  }

  std::vector<ShelfState> chain;
  Scene scene;
  Belief belief;
  size_t steps_left;
  double push_chance;
  size_t pushes = 0;
  std::bitset<kCameras> visited;
  std::bitset<kMilk + 1> seen_kinds;
};

Batch belief_batch(const Mind& mind, const std::vector<Journey*>& journeys, Random& random) {
  const Grid& grid = mind.grid;
  std::vector<Belief*> beliefs;
  for (Journey* journey : journeys) {
    journey->advance(mind, random);
    beliefs.push_back(&journey->belief);
  }
  Batch batch = Belief::update(mind.believer, beliefs);
  const size_t size = journeys.size();
  float* occupancy =
      add_floats(batch, "occupancy", {size, grid.layers, grid.across, grid.deep}).data();
  float* planes =
      add_floats(batch, "classes", {size, kKnownClasses, grid.across, grid.deep}).data();
  for (const Journey* journey : journeys) {
    const Voxels classes = classes_of(journey->scene, grid);
    for (const uint8_t kind : classes) *occupancy++ = kind != kNothing ? 1 : 0;
    for (size_t column = 0; column < grid.columns(); ++column) {
      const uint8_t kind = classes[column];
      if (journey->seen_kinds[kind]) planes[kind * grid.columns() + column] = 1;
    }
    planes += kKnownClasses * grid.columns();
  }
  return batch;
}

// `make_batch` also gets the share of the updates that are done. The pool starts afresh at each
// checkpoint, so that a resumed run is like an unbroken one.
template <class Sequence, class MakeBatch>
Lesson lesson_from(const Json& settings, const Mind& mind, const ShelfStates& states,
                   MakeBatch make_batch) {
  const auto pool = std::make_shared<Pool<Sequence>>(mind, states);
  const auto done = std::make_shared<double>(0);
  const double updates = settings["updates"];
  return {.settings = settings,
          .draw_batch =
              [=](size_t size, Random& random) {
                return make_batch(pool->draw(size, random), (*done)++ / updates, random);
              },
          .prepare =
              [=](int64_t updates_done, const Json& /*status*/) {
                *done = static_cast<double>(updates_done);
                pool->clear();
              }};
}

}  // namespace

Lesson make_shelf_lesson(const std::string& stage, const Json& settings, const Mind& mind,
                         const ShelfStates& states) {
  if (stage == "belief") {
    return lesson_from<Journey>(
        settings, mind, states,
        [&](const auto& some, double, Random& random) { return belief_batch(mind, some, random); });
  }
  const bool is_estimator = stage == "estimator";
  return lesson_from<Survey>(
      settings, mind, states,
      [&mind, is_estimator](const auto& some, double progress, Random& random) {
        return is_estimator ? estimator_batch(mind, some, 1 - progress, random)
                            : policies_batch(mind, some, random);
      });
}

}  // namespace demoforge::learn
