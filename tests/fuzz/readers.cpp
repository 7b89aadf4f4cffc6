// libFuzzer targets for the readers that we wrote. DEMOFORGE_FUZZ names the one to run. A reader
// may throw our own errors; anything else is a finding.

#include <cstdlib>
#include <cstring>
#include <fstream>

#include "demoforge/core/error.h"
#include "demoforge/core/settings.h"
#include "demoforge/dataset/generator.h"
#include "demoforge/dataset/statistics.h"
#include "demoforge/dataset/storage/npy.h"
#include "demoforge/glyph/body_file.h"
#include "demoforge/glyph/characters.h"
#include "demoforge/learn/safetensors.h"
#include "demoforge/push/environment.h"
#include "demoforge/push/renderer.h"
#include "demoforge/push/rules.h"
#include "demoforge/tasks/registry.h"

namespace demoforge {
namespace {

const fs::path& scratch() {
  static const TemporaryFolder folder;
  return folder.path();
}

void put(const std::string& name, std::string_view contents) {
  std::ofstream(scratch() / name, std::ios::binary) << contents;
}

void read_npy(std::string_view input) {
  try {
    dataset::parse_npy_text(as_bytes(input));
  } catch (const DataError&) {
    dataset::parse_npy({input.begin(), input.end()});
  }
}

void read_npz(std::string_view input) {
  dataset::decode({{input.begin(), input.end()}}, {.max_raw_bytes = kMiB});
}

template <dataset::Container kContainer>
void read_shard(std::string_view input) {
  put("shard", input);
  const dataset::ShardReader reader(StoredFile(scratch(), "shard"), kContainer);
  for (const auto& member : reader.listing().members) {
    dataset::decode(reader.read(member.first, kMiB), {.max_raw_bytes = kMiB});
  }
}

// The input is four files, with a zero byte between one and the next. Empty ones are absent.
void read_release(std::string_view input) {
  for (const char* name : {"manifest.json", "episodes.jsonl", "statistics.json", "SHA256SUMS"}) {
    const std::string_view contents = input.substr(0, input.find('\0'));
    input.remove_prefix(std::min(contents.size() + 1, input.size()));
    fs::remove(scratch() / name);
    if (!contents.empty()) put(name, contents);
  }
  const dataset::Release release(scratch(), all_tasks());
  std::vector<dataset::Row> rows;
  std::vector<dataset::Fault> faults;
  release.for_each_row([&](const dataset::Row& row) { rows.push_back(row); }, faults);
  for (const dataset::Row& row : rows) row.to_json().dump();
  dataset::describe_release(release, rows).dump();
}

void read_body(std::string_view input) {
  const push::Shape shape(glyph::parse_body_file(input, "body"));
  static push::Rules rules = push::default_rules();
  for (const char* engine : {"chipmunk", "box2d"}) {
    rules.engine = engine;
    push::Environment environment(shape, rules, {{{320, 320}}, {300, 320}, {{330, 320}}});
    environment.step({400, 320});
    push::Renderer renderer(shape.body, 16, 16);
    Bytes frame(renderer.frame_bytes());
    renderer.draw(environment.observe(), frame);
  }
}

// The input is metadata, a zero byte, and bytes that overwrite a real episode's arrays in turn.
void replay_episode(std::string_view input) {
  static const dataset::Generator generator(
      dataset::Pipeline::load(
          "push-smoke", {"push.glyphs=T", "output.image_size=4", "keep=all", "push.max_steps=3"},
          all_tasks()),
      {}, {});
  static const dataset::Episode real =
      dataset::decode(std::get<dataset::Item>(generator.produce({0, 0})).stored);
  static const auto replayer = generator.pipeline().task->replayer(
      {.read_asset =
           [](const std::string& /*path*/) { return generator.plan().assets().begin()->second; },
       .pipelines = {generator.pipeline().settings},
       .font = "liberation-sans-bold"});
  dataset::Episode episode = real;
  const std::string_view metadata = input.substr(0, input.find('\0'));
  episode.metadata = parse_json(metadata, "metadata");
  input.remove_prefix(std::min(metadata.size() + 1, input.size()));
  for (auto& [name, array] : episode.arrays) {
    const size_t count = std::min(array.bytes.size(), input.size());
    for (size_t i = 0; i < count; ++i) array.bytes[i] ^= input[i];
    input.remove_prefix(count);
  }
  generator.pipeline().task->summarize(episode);
  replayer->replay(episode);
}

void read_pipeline(std::string_view input) {
  const Json settings =
      dataset::Pipeline::resolve(parse_toml(input, "pipeline"), {}, all_tasks(), "pipeline", {})
          .settings;
  glyph::parse_characters(settings["push"]["glyphs"].get<std::string>());
}

void read_tensors(std::string_view input) {
  put("tensors", input);
  learn::TensorFile::load(scratch() / "tensors");
}

}  // namespace
}  // namespace demoforge

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace demoforge;
  static const std::map<std::string_view, void (*)(std::string_view)> readers = {
      {"npy", read_npy},
      {"npz", read_npz},
      {"tar", read_shard<dataset::Container::kTar>},
      {"hdf5", read_shard<dataset::Container::kHdf5>},
      {"release", read_release},
      {"body", read_body},
      {"episode", replay_episode},
      {"pipeline", read_pipeline},
      {"tensors", read_tensors}};
  try {
    readers.at(std::getenv("DEMOFORGE_FUZZ"))(as_text({data, size}));
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
