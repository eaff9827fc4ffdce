#pragma once

#include <takt/archive.hpp>
#include <takt/migration.hpp>
#include <takt/scripting.hpp>

#include <map>

namespace takt {

class UpdateSet;
}  // namespace takt

namespace takt::detail {

/// A schedule's migration settings for one type, which are used to read it from files.
struct TypeHistory {
    Type type;
    std::vector<std::string> former_names{};
    std::map<std::string, std::string, std::less<>> renamed{};

    /// Converters by field name. A dropped field has an empty function.
    std::map<std::string, std::function<void(ValueView, ValueRef)>, std::less<>> converted{};

    std::function<void(UpdateSet&, Entity, ValueView)> on_init{};
    bool spawns_on_init = false;
};

/// The settings of a schedule that concern files and reloads.
struct PersistenceSettings : Scripting {
    std::shared_ptr<const Model> model;
    std::vector<TypeHistory> types;
    std::vector<std::string> forgotten;

    /// The definitions from C++ reloads. They are applied on top of any script.
    std::vector<std::function<void(Schedule&)>> definitions;
    /// Returns an empty string if the schedule has no model.
    [[nodiscard]] std::string model_name() const;
};

}  // namespace takt::detail
