#include <atomic>
#include <csignal>
#include <latch>
#include <thread>

#include "demoforge/core/isolate.h"
#include "demoforge/core/parallel.h"
#include "demoforge/core/settings.h"
#include "demoforge/core/sha256.h"
#include "demoforge/core/text.h"
#include "support.h"

namespace demoforge {
namespace {

using test::throws;

TEST(Sha256, MatchesTheStandardsExample) {
  EXPECT_EQ(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST(Random, IsSplitMix64) {
  Random random(1234567);
  EXPECT_EQ(random.next(), 6457827717110365317U);
  EXPECT_EQ(random.next(), 3203168211198807973U);
}

TEST(PortableMath, IsWithinAnUlpOfLibm) {
  Random random(1);
  for (int i = 0; i < 10'000; ++i) {
    const double angle = random.uniform(-100, 100);
    EXPECT_NEAR(portable::sincos(angle).sine, std::sin(angle), 0x1p-52);
    EXPECT_NEAR(portable::sincos(angle).cosine, std::cos(angle), 0x1p-52);
    EXPECT_NEAR(std::sin(portable::wrap_angle(angle)), std::sin(angle), 1e-13);
  }
}

TEST(ParallelFor, VisitsEachIndexOnce) {
  std::vector<std::atomic<int>> visits(5000);
  parallel_for(visits.size(), 16, [&](size_t i) { ++visits[i]; });
  EXPECT_EQ(std::count(visits.begin(), visits.end(), 1), visits.size());
}

TEST(ParallelFor, RunsMoreWorkersThanCores) {
  std::latch all_started(64);
  std::atomic<int> passed = 0;
  parallel_for(64, 64, [&](size_t /*index*/) {
    all_started.arrive_and_wait();
    ++passed;
  });
  EXPECT_EQ(passed, 64);
}

TEST(ParallelInOrder, EndsEachInTurnAndNoneAfterAnError) {
  for (const bool fails_while_preparing : {false, true}) {
    std::vector<size_t> ended;
    const auto prepare = [&](size_t i) -> std::function<void()> {
      std::this_thread::sleep_for(std::chrono::microseconds(i * 7919 % 300));
      if (i == 200 && fails_while_preparing) throw Error("stop");
      return [&, i] { i == 200 ? throw Error("stop") : ended.push_back(i); };
    };
    EXPECT_THAT([&] { parallel_in_order(1000, 8, prepare); }, throws<Error>("stop"));
    EXPECT_GT(ended.size(), 200 - 8);
    EXPECT_LE(ended.size(), 200);
    for (size_t i = 0; i < ended.size(); ++i) EXPECT_EQ(ended[i], i);
  }
}

TEST(ParallelFor, ThrowsTheEarliestError) {
  const auto fail_from_seven = [](size_t i) {
    if (i >= 7) throw Error("index {}.", i);
  };
  EXPECT_THAT([&] { parallel_for(100, 8, fail_from_seven); }, throws<Error>("index 7."));
}

TEST(ParallelFor, DISABLED_PlantedRace) {
  size_t unguarded = 0;
  parallel_for(4, 4, [&](size_t i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    unguarded += i;
  });
  EXPECT_GT(unguarded, 0);
}

TEST(Isolated, SurvivesACrashAndBoundsOutput) {
  const IsolationLimits limits = {.memory_bytes = kGiB, .cpu_seconds = 5, .output_bytes = 5};
  EXPECT_EQ(Isolated(limits, [] { return "hello"; }).result(), "hello");
  EXPECT_EQ(Isolated(limits, [] { return "too long"; }).result(), std::nullopt);
  EXPECT_EQ(Isolated(limits, [] { return std::to_string(std::raise(SIGKILL)); }).result(),
            std::nullopt);
}

TEST(Files, PlainPathsStayInside) {
  EXPECT_TRUE(is_plain_path("data/u0041-00000.tar"));
  for (const char* path :
       {"", "/etc/passwd", "../x", "a/../../x", "a//b", ".hidden", "a\\b", "a\n"}) {
    EXPECT_FALSE(is_plain_path(path)) << path;
  }
}

TEST(Files, AnUncommittedFileLeavesNothing) {
  const TemporaryFolder folder;
  PendingFile(folder.path() / "file", folder.path()).write(as_bytes("half"));
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST(Json, RefusesDeepNesting) {
  EXPECT_THAT([] { parse_json(std::string(100'000, '['), "x"); }, throws<DataError>("x: nested"));
  EXPECT_EQ(parse_json('"' + std::string(100, '[') + '"', "x"), std::string(100, '['));
}

TEST(Settings, OverridesAreTomlOrText) {
  const Schema schema(Schema::load("push"));
  Json settings = Json::object();
  apply_overrides(
      settings, {"glyphs=0123", "Planner=REFERENCE", "goal_angles=[0, 45]", "physics.glyph_mass=2"},
      schema.document());
  settings = resolve_settings(settings, schema, "x");
  EXPECT_EQ(settings["glyphs"], "0123");
  EXPECT_EQ(settings["planner"], "reference");
  EXPECT_EQ(settings["goal_angles"].dump(), "[0.0,45.0]");
  EXPECT_EQ(settings["physics"]["glyph_mass"].dump(), "2.0");
  EXPECT_EQ(settings["physics"]["damping"], 0.12);
}

TEST(Text, PrintableRemovesTerminalControls) {
  EXPECT_EQ(printable("a\x1b[2J\xff\n"), "a\uFFFD[2J\uFFFD\n");
}

}  // namespace
}  // namespace demoforge
