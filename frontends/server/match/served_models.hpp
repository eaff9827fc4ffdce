// The models that the server offers, and the upgrade to them from the rules of a stored match.

#pragma once

#include "server/store/store.hpp"

#include <takt/journal.hpp>
#include <takt/match.hpp>

#include <map>
#include <mutex>

namespace takt::frontend {

/// Returns the key under which the store knows a rules version.
inline std::int64_t stored_digest(const RulesVersion& rules) {
    return static_cast<std::int64_t>(rules.digest());
}

/// Returns a match in `world`, on a simulation that belongs to this thread, because a simulation
/// takes far more memory than a small world. It is valid until this thread borrows another.
Match& borrow_match(const RulesVersion& rules, const World& world);

struct RulesUpgrade {
    std::shared_ptr<const RulesVersion> stored;  ///< The rules with the stored script, if any.
    std::shared_ptr<const RulesVersion> next;    ///< `stored`, unless a newer script is reloaded.
    std::string refusal;                         ///< Why the newer script cannot be reloaded.
};

/// The models that are served. Thread-safe.
class ServedModels {
public:
    /// Throws `Error` if a model's rules are unsound, or two models have the same name.
    explicit ServedModels(const std::vector<Model>& models);

    [[nodiscard]] const std::vector<std::shared_ptr<const RulesVersion>>& all() const {
        return current_;
    }

    /// Returns null if the model is not served.
    [[nodiscard]] std::shared_ptr<const RulesVersion> find(std::string_view model) const;

    /// Throws `Error` if the model is not served, or the stored script does not load.
    RulesUpgrade upgrade_from(const std::string& model, std::int64_t rules, MatchStore& store);

private:
    std::vector<std::shared_ptr<const RulesVersion>> current_;
    std::mutex mutex_;
    /// A cache, so that matches share rules and their Lua states.
    std::map<std::int64_t, RulesUpgrade> upgrades_;
};

}  // namespace takt::frontend
