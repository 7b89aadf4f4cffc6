#include "demoforge/dataset/generator.h"

#include "demoforge/core/error.h"
#include "demoforge/core/profile.h"
#include "demoforge/core/text.h"

namespace demoforge::dataset {
namespace {

std::vector<PlannedShard> lay_out_shards(const Plan& plan, const Json& output) {
  const uint64_t per_shard = output["episodes_per_shard"];
  uint64_t episodes = 0;
  std::vector<PlannedShard> shards;
  for (size_t group = 0; group < plan.groups().size(); ++group) {
    const auto& [name, slots] = plan.groups()[group];
    episodes += slots;
    if (episodes > kMaxEpisodes) {
      throw InputError("asks for more than the limit of {} episodes in a release", kMaxEpisodes);
    }
    for (uint64_t first = 0; first < slots; first += per_shard) {
      if (shards.size() == kMaxShards) {
        throw InputError("output.episodes_per_shard: gives over {} shards", kMaxShards);
      }
      shards.push_back({fmt::format("{}{}-{:05}{}", kShardFolder, name, first / per_shard,
                                    Storage::from(output).extension()),
                        {group, first},
                        std::min(per_shard, slots - first)});
    }
  }
  std::ranges::sort(shards, {}, &PlannedShard::path);
  return shards;
}

}  // namespace

Part Part::parse(std::string_view text) {
  const std::vector<std::string> halves = split(text, '/');
  const auto index = parse_number<uint64_t>(halves.front());
  const auto count = parse_number<uint64_t>(halves.back());
  if (halves.size() != 2 || !index || !count || *index >= *count || *count > kMaxShards) {
    throw InputError("--part {}: expected I/N, with I from 0 to N - 1 and N up to {}",
                     shorten(text), kMaxShards);
  }
  return {*index, *count};
}

Generator::Generator(Pipeline pipeline, Part part, PlanContext context)
    : pipeline_(std::move(pipeline)), part_(part) {
  const Stage stage("setup");
  context.folder = pipeline_.folder;
  try {
    plan_ = pipeline_.task->plan(pipeline_.settings, context);
    const std::vector<PlannedShard> all = lay_out_shards(*plan_, pipeline_.settings["output"]);
    for (size_t i = part.index; i < all.size(); i += part.count) shards_.push_back(all[i]);
  } catch (const InputError& error) {
    throw InputError("{}: {}", pipeline_.source, error.what());
  }
  replayer_ = pipeline_.task->replayer(
      {.read_asset = [this](const std::string& path) { return plan_->assets().at(path); },
       .pipelines = {pipeline_.settings}});
}

Json Generator::draft() const {
  const Json& settings = pipeline_.settings;
  Json draft = draft_manifest(*pipeline_.task, settings["output"], settings["release"]);
  draft["pipeline"] = settings;
  draft["sources"] = plan_->sources();
  draft["libraries"].update(plan_->libraries());
  if (part_.count > 1) {
    draft["part"] = {{"count", part_.count}, {"indices", Json::array({part_.index})}};
  }
  return draft;
}

std::variant<Item, Rejection> Generator::try_once(Slot slot, int attempt) const {
  Item item;
  {
    const std::variant<Episode, Rejection> made = plan_->attempt(slot, attempt);
    if (const auto* rejection = std::get_if<Rejection>(&made)) return *rejection;
    const Stage stage("compress");
    item.stored = encode(std::get<Episode>(made), storage());
  }
  const Episode episode = [&] {
    const Stage stage("decompress");
    return decode(item.stored);
  }();
  const Summary summary = pipeline_.task->summarize(episode);
  const Replay replay = replayer_->replay(episode);
  if (!replay.failed.empty()) return Rejection{replay.failed.front().check};

  const Stage stage("hash");
  item.row.describe(episode, summary);
  item.row.describe(item.stored, storage());
  return item;
}

Outcome Generator::produce(Slot slot) const {
  Rejections rejections;
  for (int attempt = 0; std::cmp_less(attempt, max_attempts()); ++attempt) {
    std::variant<Item, Rejection> result = try_once(slot, attempt);
    if (Item* item = std::get_if<Item>(&result)) {
      item->row.rejections = std::move(rejections);
      return std::move(*item);
    }
    ++rejections[std::get<Rejection>(result).reason];
  }
  return Gap{{{"key", plan_->key(slot)},
              {"slot", plan_->describe(slot)},
              {"attempts", max_attempts()},
              {"rejections", rejections}}};
}

}  // namespace demoforge::dataset
