#include "server/match/served_models.hpp"

#include <takt/text.hpp>

#include <deque>

namespace takt::frontend {
namespace {

RulesUpgrade plan_upgrade(const std::shared_ptr<const RulesVersion>& current,
                          const ScriptSources& stored) {
    const ScriptSources& now = current->rules().scripting().sources;
    if (!stored.has_main || !now.has_main) {
        return {current, current, {}};
    }
    const auto before = std::make_shared<const RulesVersion>(current->model().with_sources(stored));
    if (stored.files == now.files) {
        return {before, before, {}};
    }
    try {
        const ReloadRequest request{.file = {stored.roots.front().name, now.files.front().text},
                                    .modules = {now.files.begin() + 1, now.files.end()},
                                    .keeps_parameters = true};
        return {
            before, std::make_shared<const RulesVersion>(before->model().reloaded(request)), {}};
    } catch (const Error& error) {
        return {before, before, error.what()};
    }
}

}  // namespace

Match& borrow_match(const RulesVersion& rules, const World& world) {
    constexpr std::size_t most_kept = 16;
    thread_local std::deque<std::pair<const Model*, Match>> spares;
    auto spare = std::ranges::find(spares, &rules.model(), &std::pair<const Model*, Match>::first);
    if (spare == spares.end()) {
        if (spares.size() == most_kept) {
            spares.pop_back();
        }
        spares.emplace_front(&rules.model(),
                             Match{Simulation{rules.rules(), {.logger = silent_logger()}}});
        spare = spares.begin();
    }
    spare->second.sim().restore(world);
    return spare->second;
}

ServedModels::ServedModels(const std::vector<Model>& models) {
    for (const Model& model : models) {
        if (find(model.name())) {
            throw Error{"two models are named " + in_quotes(model.name())};
        }
        current_.push_back(std::make_shared<const RulesVersion>(model));
    }
}

std::shared_ptr<const RulesVersion> ServedModels::find(std::string_view model) const {
    const auto found = std::ranges::find_if(
        current_, [&](const auto& each) { return each->model().name() == model; });
    return found == current_.end() ? nullptr : *found;
}

RulesUpgrade ServedModels::upgrade_from(const std::string& model, std::int64_t rules,
                                        MatchStore& store) {
    const std::shared_ptr<const RulesVersion> current = find(model);
    if (!current) {
        throw Error{"its model " + in_quotes(model) + " is not being served"};
    }
    if (stored_digest(*current) == rules) {
        return {current, current, {}};
    }
    const std::lock_guard lock{mutex_};
    if (!upgrades_.contains(rules)) {
        const RulesUpgrade change =
            plan_upgrade(current, RulesVersion::sources_in(store.about(rules)));
        upgrades_[rules] = change;
        if (change.refusal.empty()) {
            upgrades_.emplace(stored_digest(*change.next),
                              RulesUpgrade{change.next, change.next, {}});
        }
    }
    return upgrades_.at(rules);
}

}  // namespace takt::frontend
