#pragma once

#include <takt/migration.hpp>

#include <map>

namespace takt {
class Simulation;
}

namespace takt::detail {

/// What a `Migration` has been told.
struct TypeHistory {
    Type type;
    std::vector<std::string> former_names{};
    std::map<std::string, std::string, std::less<>> renamed{};

    /// A dropped field has no function.
    std::map<std::string, std::function<void(ValueView, ValueRef)>, std::less<>> converted{};
};

/// What a schedule knows for the sake of files.
struct Storage {
    std::string model;
    std::vector<TypeHistory> types;
    std::vector<std::string> forgotten;

    /// Fills a simulation as its model would, to show the types that no rule names.
    std::function<void(Simulation&)> sample;
};

}  // namespace takt::detail
