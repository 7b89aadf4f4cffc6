#include <rapidcheck.h>

#include "demoforge/core/sha256.h"
#include "demoforge/dataset/statistics.h"
#include "support.h"

namespace demoforge::dataset {
namespace {

Episode random_episode(Random& random) {
  Episode episode{.metadata = {{"letter", "典\"\\"}, {"number", random.uniform(0, 1)}}};
  for (const Dtype dtype : {Dtype::kBool, Dtype::kUint8, Dtype::kFloat32, Dtype::kFloat64}) {
    Layout layout{dtype};
    for (uint64_t i = random.next() % 4; i < 4; ++i) layout.shape.push_back(1 + random.next() % 7);
    Array& array = episode.arrays[fmt::format("array{}", episode.arrays.size())] =
        Array::allocate(layout);
    for (uint8_t& byte : array.bytes) byte = random.next() % 2;
  }
  return episode;
}

class EveryStorage : public testing::TestWithParam<int> {
 protected:
  Storage storage_ = {GetParam() < 2 ? Container::kTar : Container::kHdf5, GetParam() % 2 == 1};
};

INSTANTIATE_TEST_SUITE_P(Shards, EveryStorage, testing::Range(0, 4));

TEST_P(EveryStorage, GivesBackWhatWasWritten) {
  const TemporaryFolder folder;
  Random random(6);
  std::vector<Episode> episodes;
  PendingFile file(folder.path() / "shard", folder.path());
  const auto writer = make_shard_writer(storage_.container, file);
  for (int i = 0; i < 20; ++i) {
    writer->add(std::to_string(i), encode(episodes.emplace_back(random_episode(random)), storage_));
  }
  const std::string hash = writer->finish();
  file.commit();
  EXPECT_EQ(hash, sha256(read_input_file(folder.path() / "shard", kMiB)));

  const ShardReader reader(StoredFile(folder.path(), "shard"), storage_.container);
  EXPECT_EQ(reader.listing().fault, std::nullopt);
  for (int i = 0; i < 20; ++i) {
    const Episode found = decode(reader.read(std::to_string(i), kMiB));
    EXPECT_EQ(found.metadata, episodes[i].metadata);
    for (const auto& [name, array] : episodes[i].arrays) {
      EXPECT_EQ(found.arrays.at(name).layout, array.layout);
      EXPECT_EQ(found.arrays.at(name).bytes, array.bytes);
    }
  }
}

TEST_P(EveryStorage, RefusesToInflatePastTheStatedSize) {
  Episode episode{.metadata = Json::object()};
  std::ranges::fill((episode.arrays["zeros"] = Array::allocate({Dtype::kUint8, {16 * kMiB}})).bytes,
                    0);
  const StoredEpisode stored = encode(episode, storage_);
  EXPECT_THAT([&] { decode(stored, {.max_raw_bytes = kKiB}); }, test::throws<DataError>("larger"));
  EXPECT_TRUE(decode(stored, {kKiB, "zeros"}).arrays.empty());
}

TEST(Npz, AChangedByteIsRefusedOrHarmless) {
  EXPECT_TRUE(rc::check([](uint64_t seed, uint8_t change) {
    Random random(seed);
    const Episode episode = random_episode(random);
    StoredEpisode stored = encode(episode, {.zstd = seed % 2 == 1});
    stored.bytes[random.next() % stored.bytes.size()] ^= change;
    try {
      return decode(stored).content_sha256() == episode.content_sha256();
    } catch (const DataError&) {
      return change != 0;
    }
  }));
}

TEST(Index, LinesSurviveAnyBlockBoundary) {
  const TemporaryFolder folder;
  EXPECT_TRUE(rc::check([&](const std::vector<uint8_t>& lengths) {
    std::vector<std::string> lines;
    std::string text;
    for (int repeat = 0; repeat < 5; ++repeat) {
      for (const uint8_t length : lengths) text += lines.emplace_back(length % 9, 'x') + "\n";
    }
    write_file(folder.path() / "lines", text);
    std::vector<std::string> found;
    for_each_line(
        StoredFile(folder.path(), "lines"), 8, kMiB,
        [&](std::string_view line, const std::string& /*source*/) { found.emplace_back(line); });
    return found == lines;
  }));
}

TEST(Statistics, PercentilesAreByNearestRank) {
  const Json spread = summarize_values({40, 15, 50, 20, 35});
  EXPECT_EQ(spread["p50"], 35);
  EXPECT_EQ(spread["p90"], 50);
  EXPECT_EQ(spread["mean"], 32);
}

}  // namespace
}  // namespace demoforge::dataset
