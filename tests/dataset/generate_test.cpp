#include "demoforge/dataset/generate.h"

#include "demoforge/dataset/audit.h"
#include "demoforge/dataset/derive.h"
#include "support.h"

// A task that has nothing to do with pushing gets all of the library.
namespace demoforge::dataset {
namespace {

// An episode is a number and its square. The first attempt at every third slot squares wrongly.
class SquaresPlan final : public Plan {
 public:
  const std::vector<Group>& groups() const override { return groups_; }
  const Assets& assets() const override { return assets_; }
  Json sources() const override { return Json::object(); }
  Json libraries() const override { return Json::object(); }
  std::vector<std::string> notes() const override { return {}; }
  std::string key(Slot slot) const override {
    return fmt::format("n{}", 100 * slot.group + slot.index);
  }
  std::string describe(Slot slot) const override { return key(slot); }

  std::variant<Episode, Rejection> attempt(Slot slot, int attempt) const override {
    const auto number = static_cast<double>(100 * slot.group + slot.index);
    Episode episode{.metadata = {{"key", key(slot)}, {"attempts", attempt + 1}}};
    Array& pair = episode.arrays["pair"] = Array::allocate({Dtype::kFloat64, {2}});
    pair.values<double>()[0] = number;
    pair.values<double>()[1] = attempt == 0 && slot.index % 3 == 0 ? -1 : number * number;
    return episode;
  }

 private:
  std::vector<Group> groups_ = {{"small", 30}, {"large", 60}};
  Assets assets_;
};

class SquaresReplayer final : public Replayer {
  Replay replay(const Episode& episode) const override {
    const auto pair = episode.arrays.at("pair").values<double>();
    if (pair[1] == pair[0] * pair[0]) return {.max_state_error = 0};
    return {.failed = {{"square", "wrong", 0}}};
  }
};

class SquaresTask final : public Task {
  std::string name() const override { return "squares"; }
  int generator_version() const override { return 1; }
  std::string description() const override { return "Squares.\n"; }
  std::unique_ptr<Plan> plan(Json& /*pipeline*/, const PlanContext& /*context*/) const override {
    return std::make_unique<SquaresPlan>();
  }
  std::unique_ptr<Replayer> replayer(ReplayContext /*context*/) const override {
    return std::make_unique<SquaresReplayer>();
  }
  Summary summarize(const Episode& episode) const override {
    const double number = episode.arrays.at("pair").values<double>()[0];
    return {episode.metadata["key"],
            1,
            true,
            episode.metadata["attempts"],
            fmt::format("{:032}", number),
            {{"number", number}}};
  }
};

class Squares : public testing::Test {
 protected:
  fs::path path(const char* name) const { return folder_.path() / name; }

  Generated make(const char* name, int workers, Part part = {}, int max_attempts = 5) const {
    Json settings = test::smoke({"output.episodes_per_shard=7", "output.format=" + format_})
                        .pipeline()
                        .settings;
    settings.erase("push");
    settings.update({{"task", "squares"}, {"max_attempts", max_attempts}});
    return generate(Generator({"squares", {}, tasks_[0], settings}, part, {}), path(name),
                    {workers});
  }

  TemporaryFolder folder_;
  Tasks tasks_ = {std::make_shared<SquaresTask>()};
  std::string format_ = "tar";
};

TEST_F(Squares, CountsRejectionsByCheckAndPassesItsAudit) {
  const Json totals = make("all", 8).manifest["totals"];
  EXPECT_EQ(totals["episodes"], 90);
  EXPECT_EQ(totals["attempts"], 120);
  EXPECT_EQ(totals["rejections"], (Json{{"square", 30}}));
  const Audit result = audit(Release(path("all"), tasks_), {.execution = {8}});
  EXPECT_EQ(result.replayed, 90);
  EXPECT_TRUE(result.failed.empty());
}

TEST_F(Squares, WorkersAndPartsDoNotChangeTheManifest) {
  const Json expected = make("one", 1).manifest;
  EXPECT_EQ(make("many", 64).manifest, expected);
  make("even", 3, {0, 2});
  make("odd", 3, {1, 2});
  const Release even(path("even"), tasks_);
  const Release odd(path("odd"), tasks_);
  EXPECT_EQ(merge({&odd, &even}, path("merged"), {8}), expected);
}

TEST_F(Squares, Hdf5ShardsAreWrittenSideBySide) {
  format_ = "hdf5";
  EXPECT_EQ(make("many", 16).manifest, make("one", 1).manifest);
}

TEST_F(Squares, ARaisedLimitRedoesOnlyTheExhaustedSlots) {
  EXPECT_THAT([&] { make("all", 4, {}, 1); }, test::throws<ExhaustedSlots>("30 slot(s)"));
  const Generated resumed = make("all", 4);
  EXPECT_EQ(resumed.new_episodes, 30);
  EXPECT_EQ(resumed.manifest, make("fresh", 4).manifest);
}

TEST_F(Squares, SelectsByItsOwnColumns) {
  make("all", 2);
  const Selection large = {.matches = [](const Json& row) { return row["number"] >= 150; }};
  EXPECT_EQ(select(Release(path("all"), tasks_), large, path("some"), {2})["totals"]["episodes"],
            10);
}

}  // namespace
}  // namespace demoforge::dataset
