#pragma once

#include "demoforge/core/json_fwd.h"
#include "demoforge/learn/model.h"
#include "demoforge/shelf/grid.h"

// Maps are [B, channels, X, Y]: first the volumes, each as a channel for every layer, then the
// planes. `model` is a recipe's table of that name.
namespace demoforge::learn {

struct Channels {
  size_t volumes, planes;

  size_t count(const shelf::Grid& grid) const { return volumes * grid.layers + planes; }
};

// From `inputs`, the query "maps" gives a probability for each of `heads` volumes. Its loss is the
// cross-entropy from `targets`.
std::shared_ptr<Network> make_estimator(const Json& model, const shelf::Grid& grid, Channels inputs,
                                        size_t heads);

// From `inputs`, "maps" gives a volume of occupancy and a plane for each known class. Its loss
// needs `occupancy`, and `classes`, which are one-hot planes, or zero in columns to skip.
std::shared_ptr<Network> make_believer(const Json& model, const shelf::Grid& grid, Channels inputs);

// "views" scores the cameras, from the estimator's `maps` and `visited` [B, 98]. "pushes" scores
// candidates, from `maps`, `pushes` [B, P, 3] and `swept` [B, P, X Y]. Its loss needs `view_gains`,
// `push_gains` and `valid`.
std::shared_ptr<Network> make_choosers(const shelf::Grid& grid);

}  // namespace demoforge::learn
