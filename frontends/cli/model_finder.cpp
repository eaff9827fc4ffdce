#include "cli/model_finder.hpp"

#include <takt/platform.hpp>
#include <takt/text.hpp>

#include <algorithm>
#include <filesystem>

namespace takt::frontend {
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

const Model* ModelFinder::try_find(const std::string& name) const {
    const auto found = std::ranges::find(host_.models, name, &Model::name);
    return found == host_.models.end() ? nullptr : &*found;
}

Model ModelFinder::find(const std::string& name) const {
    if (const Model* model = try_find(name)) {
        return reloadable(*model, host_);
    }
    if (ascii_lower(name).ends_with(".lua")) {
        return scripted(name, host_);
    }
    throw Error{"there is no model " + in_quotes(name) + ": " +
                nearest_of(name, names_of(host_.models))};
}

Model ModelFinder::find(const std::string& name, const std::optional<std::string>& saved) const {
    Model model = find(name);
    if (!saved || !std::filesystem::is_regular_file(platform::path_of(*saved))) {
        return model;
    }
    const Archive archive = Archive::open(*saved);
    const ScriptSources sources = archive.last_sources();
    if (sources.reloads == 0) {
        return model;
    }
    if (!archive.model().empty() && archive.model() != model.name()) {
        return model;  // Loading the file reports this.
    }
    const Model as_saved = model.with_sources(sources);
    const bool is_unchanged = std::ranges::all_of(
        model.schedule().scripting().sources.files,
        [&](const ScriptFile& file) { return std::ranges::count(sources.files, file) != 0; });
    return is_unchanged ? as_saved : as_saved.reloaded(ReloadRequest::of_file(name));
}

std::optional<Model> ModelFinder::maker_of(const Archive& archive) const {
    if (archive.first_sources().has_main) {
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

Model ModelFinder::require_maker_of(const Archive& archive) const {
    std::optional<Model> model = maker_of(archive);
    if (!model) {
        throw Error{
            archive.name() +
            (archive.model().empty()
                 ? " names no model"
                 : " is of model " + in_quotes(archive.model()) + ", which this program lacks") +
            ": use the program that recorded it, or for a model in Python, its own methods"};
    }
    return std::move(*model);
}

}  // namespace takt::frontend
