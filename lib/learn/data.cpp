#include "demoforge/learn/data.h"

#include "demoforge/core/error.h"
#include "demoforge/dataset/verify.h"

namespace demoforge::learn {

Json for_each_release(const std::vector<std::string>& folders, const std::string& task,
                      const dataset::Tasks& tasks, int workers,
                      const std::function<void(const dataset::Release&)>& add) {
  if (folders.empty()) throw InputError("--data DIR is required");
  Json data = Json::array();
  uint64_t episodes = 0;
  for (const std::string& folder : folders) {
    const dataset::Release release(folder, tasks);
    const Json& manifest = release.manifest();
    try {
      if (release.task().name() != task) {
        throw InputError("is of the task {}, but the recipe is for {}", release.task().name(),
                         task);
      }
      dataset::require_whole(release, workers);
      if (release.is_foreign()) {
        throw InputError("is in another tool's layout; convert it with select");
      }
      if (manifest.contains("part")) throw InputError("is only a part; merge the parts first");
      add(release);
    } catch (const InputError& error) {
      throw InputError("{}: {}", folder, error.what());
    }
    episodes += manifest["totals"]["episodes"].get<uint64_t>();
    data.push_back({{"name", manifest["release"]["name"]},
                    {"content_sha256", manifest["totals"]["content_sha256"]},
                    {"episodes", manifest["totals"]["episodes"]}});
  }
  if (episodes == 0) throw InputError("--data: there is no episode to train on");
  std::sort(data.begin(), data.end());
  return data;
}

}  // namespace demoforge::learn
