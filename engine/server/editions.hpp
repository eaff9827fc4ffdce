// The rules that the server has, and how those that a match was stored under lead to them.

#pragma once

#include "rules/plan.hpp"
#include "server/store.hpp"

#include <takt/model.hpp>

namespace takt::detail {

/// Some rules, as the store knows them.
struct Edition {
    explicit Edition(std::shared_ptr<const Plan> rules);

    [[nodiscard]] const Model& model() const { return *plan->settings.storage.model; }

    std::shared_ptr<const Plan> plan;
    std::string about;
    std::int64_t digest;
};

struct Lineage {
    std::shared_ptr<const Edition> stored;  ///< The stored script, if any, in this program.
    std::shared_ptr<const Edition> next;    ///< The same, unless there is a script to reload.
    std::string refusal;                    ///< Why that cannot be reloaded.
};

/// The models that are served. Threads share it.
class Editions {
public:
    /// Throws `Error` if one is unsound, or two have one name.
    explicit Editions(const std::vector<Model>& models);

    [[nodiscard]] const std::vector<std::shared_ptr<const Edition>>& all() const {
        return current_;
    }

    /// Null if it is not served.
    [[nodiscard]] std::shared_ptr<const Edition> find(std::string_view model) const;

    /// Throws `Error` if the model is not served, or the stored script does not load.
    Lineage lineage_of(const std::string& model, std::int64_t rules, MatchStore& store);

private:
    std::vector<std::shared_ptr<const Edition>> current_;
    std::mutex mutex_;
    std::map<std::int64_t, Lineage>
        lineages_;  ///< So that matches share rules, and their Lua states.
};

}  // namespace takt::detail
