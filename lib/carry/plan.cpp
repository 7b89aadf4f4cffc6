#include "demoforge/carry/plan.h"

#include <set>

#include "demoforge/carry/record.h"
#include "demoforge/core/error.h"
#include "demoforge/core/profile.h"
#include "demoforge/core/random.h"
#include "demoforge/core/sha256.h"
#include "demoforge/dataset/pipeline.h"

namespace demoforge::carry {
namespace {

using dataset::Slot;

// Replaces the run's path with the policy's name.
std::shared_ptr<const Policy> open_policy(Json& table, const std::string& role, int spheres,
                                          const dataset::PlanContext& context,
                                          const PolicyLoader& load_policy) try {
  if (table[role] == "") return nullptr;
  if (table[role] == "hand") return make_hand_policy();
  const std::string run = table[role];
  std::shared_ptr<const Policy> policy = context.open_network(load_policy, run);
  if (role == "teacher" && !policy->sees_spheres()) {
    throw InputError("{} is a student, which cannot teach", run);
  }
  if (policy->max_spheres() < spheres) {
    throw InputError("{} has trained with up to {} sphere(s), but carry.spheres asks for {}", run,
                     policy->max_spheres(), spheres);
  }
  table[role] = policy->name();
  return policy;
} catch (const InputError& error) {
  throw InputError("carry.{}: {}", role, error.what());
}

class CarryPlan final : public dataset::Plan {
 public:
  CarryPlan(Json& pipeline, const dataset::PlanContext& context, const PolicyLoader& load_policy)
      : seed_(dataset::seed_of(pipeline)), keep_failures_(pipeline["keep"] == "all") {
    Json& table = pipeline["carry"];
    const std::set<int> counts(table["spheres"].begin(), table["spheres"].end());
    counts_.assign(counts.begin(), counts.end());
    table["spheres"] = counts_;
    teacher_ = open_policy(table, "teacher", counts_.back(), context, load_policy);
    student_ = open_policy(table, "student", counts_.back(), context, load_policy);
    policies_ = {{"teacher", table["teacher"]}, {"student", table["student"]}};
    teacher_share_ = table["teacher_share"];
    noise_ = table["action_noise"];
    pipeline["output"]["image_size"] = 0;
    identity_ = sha256(Json{kGeneratorVersion, std::to_string(seed_), keep_failures_,
                            table["teacher"], table["student"], teacher_share_, noise_}
                           .dump());
    for (const int count : counts_) {
      groups_.push_back({fmt::format("spheres{}-{:.8}", count, identity_), table["episodes"]});
      assets_[model_path(count)] = format_model(count);
    }
  }

  const std::vector<dataset::Group>& groups() const override { return groups_; }
  const dataset::Assets& assets() const override { return assets_; }
  Json libraries() const override { return {{"engine", engine_version()}}; }

  std::string key(Slot slot) const override {
    return dataset::format_key(fmt::format("spheres{}", counts_[slot.group]), slot.index,
                               identity_ + describe(slot));
  }
  std::string describe(Slot slot) const override {
    return fmt::format("{} sphere(s), episode {}", counts_[slot.group], slot.index);
  }

  std::variant<dataset::Episode, dataset::Rejection> attempt(Slot slot, int number) const override {
    Random random(derive_seed(
        fmt::format("carry {} {} {} {}", seed_, counts_[slot.group], slot.index, number)));
    Recorder recorder({random.next(), counts_[slot.group]});
    const Policy::Actor teach = teacher_->actor();
    const Policy::Actor act = student_ ? student_->actor() : nullptr;
    while (!recorder.referee().done()) {
      const Observation observation = recorder.referee().observe();
      const Action label = teach(observation);
      Action action = act ? act(observation) : label;
      if (random.uniform(0, 1) < teacher_share_) action = label;
      for (float& value : action) value += static_cast<float>(random.uniform(-noise_, noise_));
      recorder.step(action, label);
    }
    if (recorder.referee().motion().diverged) return dataset::Rejection{"diverged"};
    if (recorder.referee().terminated() && !keep_failures_) return dataset::Rejection{"dropped"};
    return recorder.finish({{"key", key(slot)},
                            {"attempt", number},
                            {"teacher", policies_["teacher"]},
                            {"student", policies_["student"]}});
  }

 private:
  uint64_t seed_;
  bool keep_failures_;
  std::vector<int> counts_;
  std::shared_ptr<const Policy> teacher_;
  std::shared_ptr<const Policy> student_;  // may be null
  Json policies_;                          // their names
  double teacher_share_;
  double noise_;
  std::string identity_;  // digests the settings that shape every episode
  std::vector<dataset::Group> groups_;
  dataset::Assets assets_;
};

}  // namespace

std::unique_ptr<dataset::Plan> make_plan(Json& pipeline, const dataset::PlanContext& context,
                                         const PolicyLoader& load_policy) {
  return std::make_unique<CarryPlan>(pipeline, context, load_policy);
}

}  // namespace demoforge::carry
