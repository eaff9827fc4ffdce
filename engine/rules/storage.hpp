#pragma once

#include <takt/archive.hpp>
#include <takt/migration.hpp>
#include "rules/sources.hpp"

#include <map>

namespace takt {
class Model;
class Schedule;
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

/// What a schedule knows for the sake of files and reloads.
struct Storage {
    std::shared_ptr<const Model> model;
    std::vector<TypeHistory> types;
    std::vector<std::string> forgotten;

    Sources sources;
    /// Builds the model again, keeping the types that are unchanged. Files in `folder`, if it is
    /// not empty, go before those of the sources that are no roots.
    std::function<Model(const Sources&, const std::string& folder)> compile;
    /// Reloads in C++. They stay on top of any script.
    std::vector<std::function<void(Schedule&)>> definitions;
    /// What each resource starts as, if a reload brings its type.
    std::vector<Value> resources;

    /// Empty for a bare schedule.
    [[nodiscard]] std::string model_name() const;
};

}  // namespace takt::detail
