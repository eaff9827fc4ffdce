#include "cli/model_shelf.hpp"
#include "simulation/reloading.hpp"

#include "replay/archive_index.hpp"
#include "text/words.hpp"

#include <algorithm>
#include <filesystem>

namespace takt::detail {
namespace {

template <class Source>
Model scripted([[maybe_unused]] const Source& source, [[maybe_unused]] const ScriptHost& host) {
#ifdef TAKT_WITH_SCRIPTS
    return load_script(source, host);
#else
    throw Error{"this program was built without Lua"};
#endif
}

Model reloadable(const Model& model, [[maybe_unused]] const ScriptHost& host) {
#ifdef TAKT_WITH_SCRIPTS
    return with_scripts(model, host);
#else
    return model;
#endif
}

}  // namespace

const Model* ModelShelf::try_find(const std::string& name) const {
    const auto found = std::ranges::find(host_.models, name, &Model::name);
    return found == host_.models.end() ? nullptr : &*found;
}

Model ModelShelf::find(const std::string& name) const {
    if (const Model* model = try_find(name)) {
        return reloadable(*model, host_);
    }
    if (ascii_lower(name).ends_with(".lua")) {
        return scripted(name, host_);
    }
    std::vector<std::string> names;
    std::ranges::transform(host_.models, std::back_inserter(names), &Model::name);
    throw Error{"there is no model " + in_quotes(name) + ": " + nearest_of(name, names)};
}

Model ModelShelf::find(const std::string& name, const std::optional<std::string>& saved) const {
    Model model = find(name);
    if (!saved || !std::filesystem::is_regular_file(*saved)) {
        return model;
    }
    const Archive archive = Archive::open(*saved);
    const Sources sources = index_of(archive).sources_at(index_of(archive).last_reload);
    if (sources.reloads == 0) {
        return model;
    }
    std::shared_ptr<const Plan> plan = plan_of(model.rules());
    require_same_model(archive, *plan);
    const std::vector<ScriptFile> named = plan->settings.storage.sources.files;
    plan = rules_as_saved(plan, sources);
    if (!std::ranges::all_of(named, [&](const ScriptFile& file) {
            return std::ranges::count(sources.files, file) != 0;
        })) {
        ReloadReport unused;
        plan = revise(*plan, request_for_file(name), unused);
    }
    return *plan->settings.storage.model;
}

std::optional<Model> ModelShelf::maker_of(const Archive& archive) const {
    if (index_of(archive).about.sources.has_main) {
        try {
            return scripted(archive, host_);
        } catch (const Error& error) {
            throw Error{archive.name() + ": its script does not load: " + error.what()};
        }
    }
    const bool only_one = archive.model().empty() && host_.models.size() == 1;
    const Model* model = only_one ? &host_.models.front() : try_find(archive.model());
    return model == nullptr ? std::nullopt : std::optional{reloadable(*model, host_)};
}

}  // namespace takt::detail
