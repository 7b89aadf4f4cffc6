#include "demoforge/shelf/exploration.h"

namespace demoforge::shelf {

Exploration::Exploration(Scene scene, int image_size, uint64_t seed)
    : start_(scene),
      scene_(std::move(scene)),
      random_(seed),
      still_hidden_(hidden_objects(scene_)),
      hidden_(still_hidden_.size()),
      image_{image_size} {
  view(random_.below(kCameras));
}

void Exploration::view(size_t camera) {
  image_ = render(scene_, camera_at(camera), image_.size);
  const std::vector<Prism> prisms = prisms_of(scene_);
  std::erase_if(still_hidden_, [&](size_t i) { return shows(prisms, i, camera_at(camera)); });
  camera_ = camera;
  travel_ = 0;
  visited_.set(camera);
  ++spent_;
}

void Exploration::push(const Push& push) {
  Pushed outcome = run_push(scene_, push);
  if (outcome.valid) scene_ = std::move(outcome.scene);
  visited_.reset();
  ++spent_;
  view(camera_after(push, random_));
  travel_ = outcome.valid ? outcome.travel : 0;
}

double Exploration::displacement() const {
  double sum = 0;
  for (size_t i = 0; i < scene_.size(); ++i) {
    sum += length({scene_[i].x - start_[i].x, scene_[i].y - start_[i].y});
  }
  return sum;
}

size_t camera_after(const Push& push, Random& random) {
  return (4 + random.below(3)) * kCameraColumns +
         std::lround(push.x / kWidth * (kCameraColumns - 1));
}

}  // namespace demoforge::shelf
