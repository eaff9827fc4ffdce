#pragma once

#include <takt/archive.hpp>
#include <takt/migration.hpp>

#include <map>

namespace takt {
class Simulation;
class UpdateSet;
}  // namespace takt

namespace takt::detail {

/// What a schedule has been told of one type, for reading it from files.
struct TypeHistory {
    Type type;
    std::vector<std::string> former_names{};
    std::map<std::string, std::string, std::less<>> renamed{};

    /// A dropped field has no function.
    std::map<std::string, std::function<void(ValueView, ValueRef)>, std::less<>> converted{};

    std::function<void(UpdateSet&, Entity, ValueView)> on_init{};
};

/// What a schedule knows for the sake of files.
struct Storage {
    std::string model;
    std::vector<ScriptFile> scripts;
    std::vector<TypeHistory> types;
    std::vector<std::string> forgotten;

    /// Fills a simulation as its model would, to show the types that no rule names.
    std::function<void(Simulation&)> sample;
};

}  // namespace takt::detail
