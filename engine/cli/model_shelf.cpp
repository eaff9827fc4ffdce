#include "cli/model_shelf.hpp"

#include "replay/archive_index.hpp"
#include "text/words.hpp"

#include <algorithm>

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

}  // namespace

const Model* ModelShelf::try_find(const std::string& name) const {
    const auto found = std::ranges::find(host_.models, name, &Model::name);
    return found == host_.models.end() ? nullptr : &*found;
}

Model ModelShelf::find(const std::string& name) const {
    if (const Model* model = try_find(name)) {
        return *model;
    }
    if (ascii_lower(name).ends_with(".lua")) {
        return scripted(name, host_);
    }
    std::vector<std::string> names;
    std::ranges::transform(host_.models, std::back_inserter(names), &Model::name);
    throw Error{"there is no model " + in_quotes(name) + ": " + nearest_of(name, names)};
}

std::optional<Model> ModelShelf::maker_of(const Archive& archive) const {
    if (const std::vector<ScriptFile>& scripts = archive.index().about.scripts; !scripts.empty()) {
        try {
            return scripted(scripts, host_);
        } catch (const Error& error) {
            throw Error{archive.name() + ": its script does not load: " + error.what()};
        }
    }
    const bool only_one = archive.model().empty() && host_.models.size() == 1;
    const Model* model = only_one ? &host_.models.front() : try_find(archive.model());
    return model == nullptr ? std::nullopt : std::optional{*model};
}

}  // namespace takt::detail
