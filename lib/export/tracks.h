#pragma once

#include "demoforge/dataset/release.h"

namespace demoforge::exports {

// Turns a task's episodes into what web/TASK.js draws.
struct TrackMaker {
  std::vector<std::string> columns;  // the task's own in the index, for the table
  // The least values of this column, times the sign, mark the episodes most worth a look.
  std::string rank_by;
  double rank_sign = 1;
  uint64_t playable_steps;  // for a page of about 10 MB
  std::string skipped_array;
  // Any thread may call this. It throws DataError, or returns null, for what cannot be drawn. What
  // it puts under the key `shared` is kept once for all tracks.
  std::function<Json(const dataset::Episode&)> make;
};

// Each refers to `release`.
TrackMaker push_tracks(const dataset::Release& release);
TrackMaker carry_tracks(const dataset::Release& release);
TrackMaker shelf_tracks(const dataset::Release& release);

std::string to_base64(ByteView bytes);

}  // namespace demoforge::exports
