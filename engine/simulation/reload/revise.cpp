#include "simulation/reload/reload.hpp"

#include <takt/model.hpp>
#include <takt/platform.hpp>
#include <takt/text.hpp>

#include <filesystem>

namespace takt::detail {
namespace {

/// A model, or a bare schedule, that is being edited before it is built into a plan.
struct Draft {
    std::optional<Model> model;
    Schedule schedule;

    static Draft of(const Plan& plan) {
        const auto& model = plan.settings.persistence.model;
        Draft draft{model ? std::optional{*model} : std::nullopt, {}};
        book_of(draft.schedule).assign(plan.shared_from_this());
        return draft;
    }

    PersistenceSettings& storage() { return book_of(schedule).edit_settings().persistence; }

    void define(const std::function<void(Schedule&)>& definition) {
        schedule.redefine(definition);
        storage().definitions.push_back(definition);
    }

    std::shared_ptr<const Plan> finish() {
        if (!model) {
            return plan_of(schedule);
        }
        storage().model.reset();
        model->schedule() = schedule;
        return plan_of(model->rules());
    }
};

Draft compile_over(const Plan& plan, const ScriptSources& sources, const std::string& folder) {
    const PersistenceSettings& storage = plan.settings.persistence;
    if (!storage.compile) {
        throw Error{"these rules cannot take a script: make their model with takt::with_scripts"};
    }
    Draft draft{storage.compile(sources, folder), {}};
    if (draft.model->name() != storage.model_name()) {
        throw Error{"a reload cannot turn model " + in_quotes(storage.model_name()) + " into " +
                    in_quotes(draft.model->name())};
    }
    draft.schedule = draft.model->schedule();
    for (const auto& definition : storage.definitions) {
        draft.define(definition);
    }
    return draft;
}

/// Returns the longest known script name that `path` ends in, or else the file name of `path`.
std::string name_within(const ScriptSources& sources, const std::string& path) {
    std::string name = platform::path_of(path).filename().string();
    for (const ScriptFile& file : sources.files) {
        if (file.name.size() > name.size() && path.ends_with('/' + file.name)) {
            name = file.name;
        }
    }
    return name;
}

/// Adds or replaces a script. Replacing a `require`d module counts as reloading the first root.
void enter_file(ScriptSources& sources, const ScriptFile& file) {
    const auto known = std::ranges::find(sources.files, file.name, &ScriptFile::name);
    auto root = std::ranges::find(sources.roots, file.name, &ScriptSources::Root::name);
    if (known == sources.files.end()) {
        sources.files.push_back(file);
        sources.roots.push_back({file.name, sources.reloads});
        return;
    }
    known->text = file.text;
    (root == sources.roots.end() ? sources.roots.front() : *root).reload = sources.reloads;
}

bool same_query(const Rule& a, const Rule& b) {
    const auto name_of = [](const Type& type) { return type ? type.name() : ""; };
    const auto key = [](const ColumnUse& use) {
        return std::tuple{use.type.name(), use.rewrites, use.presence, use.watch};
    };
    return a.kind == b.kind && a.shape == b.shape && a.stage == b.stage &&
           name_of(a.subject) == name_of(b.subject) &&
           std::ranges::equal(a.columns, b.columns, {}, key, key) &&
           std::ranges::equal(a.events, b.events, {}, name_of, name_of) &&
           a.reads_receipts == b.reads_receipts;
}

void number_rules(Draft& draft, const Plan& plan, ReloadReport& result) {
    std::vector<Rule> rules = book_of(draft.schedule).rules();
    prepare(rules);
    ScriptSources& sources = draft.storage().sources;
    sources.ids.clear();
    sources.next_id = plan.settings.persistence.sources.next_id;
    std::map<std::string_view, const Rule*> earlier;
    for (const Rule& old : plan.rules) {
        earlier.emplace(old.name, &old);
        sources.next_id = std::max(sources.next_id, lasting_id(plan.settings, old) + 1);
    }
    for (const Rule& rule : rules) {
        const auto old = earlier.extract(rule.name);
        if (old && same_query(*old.mapped(), rule)) {
            sources.ids[rule.name] = lasting_id(plan.settings, *old.mapped());
        } else {
            sources.ids[rule.name] = sources.next_id++;
            (old ? result.renewed : result.added).push_back(rule.name);
        }
    }
    for (const auto& [name, old] : earlier) {
        result.removed.emplace_back(name);
    }
}

}  // namespace

std::shared_ptr<const Plan> revise(const Plan& plan, const ReloadRequest& request,
                                   ReloadReport& result) {
    ScriptSources sources = plan.settings.persistence.sources;
    ++sources.reloads;
    Draft draft;
    if (request.define) {
        draft = Draft::of(plan);
        draft.define(request.define);
        draft.storage().sources.reloads = sources.reloads;
    } else {
        result.name = !request.path.empty() ? name_within(sources, request.path)
                      : !request.file.name.empty()
                          ? request.file.name
                          : "reload-" + std::to_string(sources.reloads) + ".lua";
        enter_file(sources, {result.name, request.file.text});
        sources.files.insert(sources.files.begin(), request.modules.begin(), request.modules.end());
        const std::size_t folder =
            request.path.empty() ? 0 : request.path.size() - result.name.size();
        draft = compile_over(plan, sources, request.path.substr(0, folder));
    }
    number_rules(draft, plan, result);
    draft.storage().sources.keeps_parameters = request.keeps_parameters;
    return draft.finish();
}

std::shared_ptr<const Plan> rules_as_saved(const std::shared_ptr<const Plan>& plan,
                                           const ScriptSources& sources) {
    const ScriptSources& own = plan->settings.persistence.sources;
    if (sources == own) {
        return plan;
    }
    Draft draft = sources.roots.empty() && own.roots.empty() ? Draft::of(*plan)
                                                             : compile_over(*plan, sources, {});
    draft.storage().sources = sources;
    return draft.finish();
}

}  // namespace takt::detail
