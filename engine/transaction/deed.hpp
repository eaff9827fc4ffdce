#pragma once

#include <takt/proposal.hpp>

#include <functional>
#include <optional>

namespace takt::detail {

/// An update that owns its values, so that it outlives its stage.
struct Deed {
    Verb verb = Verb::spawn;
    std::optional<Address> address{};  ///< If it is about a row.
    Entity entity{};                   ///< That it spawns or destroys.
    bool if_alive = false;             ///< Of a destroy.
    Value value{};                     ///< As `Update::value`.
    Is comparison = Is::equal;
    std::string reason{};
};

Deed deed_of(const Plan& plan, UpdateRecord& record);

/// The updates of a set that has not been validated yet. Its provisional handles are numbered from
/// 0, so equal sets give equal deeds.
std::vector<Deed> deeds_of(const Plan& plan, const SetRecord& set);

/// Makes each of its handles `rename(handle)`.
void rename_handles(Deed& deed, const std::function<Entity(Entity)>& rename);

/// Makes those updates again.
void redo(UpdateSet& set, const std::vector<Deed>& deeds);

/// Exact, and the same for a type that was read from a file: `add Purse.coins of #3: 5`.
std::string to_string(const Deed& deed);

}  // namespace takt::detail
