#include "demoforge/learn/data.h"

#include "demoforge/core/error.h"
#include "demoforge/dataset/verify.h"

namespace demoforge::learn {
namespace {

void require_trainable(const dataset::Release& release, const std::string& task) {
  if (release.task().name() != task) {
    throw InputError("is of the task {}, but the recipe is for {}", release.task().name(), task);
  }
  if (release.is_foreign()) throw InputError("is in another tool's layout; convert it with select");
  if (release.manifest().contains("part"))
    throw InputError("is only a part; merge the parts first");
}

// Some causes already name it.
std::string under_folder(const std::string& folder, const Error& error) {
  const std::string cause = error.what();
  return cause.starts_with(folder + ":") ? cause : folder + ": " + cause;
}

}  // namespace

Json for_each_release(const std::vector<std::string>& folders, const std::string& task,
                      const dataset::Tasks& tasks, int workers,
                      const std::function<void(const dataset::Release&)>& add) {
  if (folders.empty()) throw InputError("--data DIR is required");
  Json data = Json::array();
  uint64_t episodes = 0;
  for (const std::string& folder : folders) {
    try {
      const dataset::Release release(folder, tasks);
      const Json& manifest = release.manifest();
      require_trainable(release, task);
      dataset::require_whole(release, workers);
      add(release);
      episodes += manifest["totals"]["episodes"].get<uint64_t>();
      data.push_back({{"name", manifest["release"]["name"]},
                      {"content_sha256", manifest["totals"]["content_sha256"]},
                      {"episodes", manifest["totals"]["episodes"]}});
    } catch (const InputError& error) {
      throw InputError("{}", under_folder(folder, error));
    } catch (const DataError& error) {
      throw DataError("{}", under_folder(folder, error));
    }
  }
  if (episodes == 0) throw InputError("--data: there is no episode to train on");
  std::sort(data.begin(), data.end());
  return data;
}

}  // namespace demoforge::learn
