#include "server/editions.hpp"

#include "format/about.hpp"
#include "reload/reload.hpp"
#include "text/words.hpp"
#include "types/digest.hpp"

namespace takt::detail {
namespace {

Lineage trace_lineage(const std::shared_ptr<const Edition>& current, const Sources& stored) {
    const Sources& now = current->plan->settings.storage.sources;
    if (!stored.has_main || !now.has_main) {
        return {current, current, {}};
    }
    const auto before = std::make_shared<const Edition>(rules_as_saved(current->plan, stored));
    if (stored.files == now.files) {
        return {before, before, {}};
    }
    try {
        ReloadReport unused;
        const ReloadRequest request{.file = {stored.roots.front().name, now.files.front().text},
                                    .modules = {now.files.begin() + 1, now.files.end()},
                                    .keeps_parameters = true};
        return {
            before, std::make_shared<const Edition>(revise(*before->plan, request, unused)), {}};
    } catch (const Error& error) {
        return {before, before, error.what()};
    }
}

}  // namespace

Edition::Edition(std::shared_ptr<const Plan> rules) : plan{std::move(rules)} {
    Encoder out;
    About::of(*plan, About::Content::replay, 0).write(out);
    about = out.bytes();
    for (const TypeInfo* type : plan->types()) {
        out.type(*type);
    }
    digest = static_cast<std::int64_t>(detail::digest(out.bytes()));
}

Editions::Editions(const std::vector<Model>& models) {
    for (const Model& model : models) {
        if (find(model.name())) {
            throw Error{"two models are named " + in_quotes(model.name())};
        }
        current_.push_back(std::make_shared<const Edition>(plan_of(model.rules())));
    }
}

std::shared_ptr<const Edition> Editions::find(std::string_view model) const {
    const auto found = std::ranges::find_if(
        current_, [&](const auto& each) { return each->model().name() == model; });
    return found == current_.end() ? nullptr : *found;
}

Lineage Editions::lineage_of(const std::string& model, std::int64_t rules, MatchStore& store) {
    const std::shared_ptr<const Edition> current = find(model);
    if (!current) {
        throw Error{"its model " + in_quotes(model) + " is not being served"};
    }
    if (current->digest == rules) {
        return {current, current, {}};
    }
    const std::lock_guard lock{mutex_};
    if (!lineages_.contains(rules)) {
        const std::string about = store.about(rules);
        ValueReader in{nullptr};
        in.open(about, "its rules", 0);
        const Lineage lineage = trace_lineage(current, About::read(in).sources);
        lineages_[rules] = lineage;
        if (lineage.refusal.empty()) {
            lineages_.emplace(lineage.next->digest, Lineage{lineage.next, lineage.next, {}});
        }
    }
    return lineages_.at(rules);
}

}  // namespace takt::detail
