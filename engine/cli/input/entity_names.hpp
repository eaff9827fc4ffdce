#pragma once

#include <takt/model.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

namespace takt::detail {

/// Finds the entities that a file names, and has the model spawn those that are new.
class EntityNames {
public:
    explicit EntityNames(Simulation& sim) : sim_{sim} {}

    /// Throws `Error` if there is none, and the model makes none.
    Entity find(const std::string& name);

private:
    Simulation& sim_;

    /// A guess that is checked against the world, and spares a search of its tree of names.
    boost::unordered_flat_map<std::uint64_t, Entity> by_digest_;
};

}  // namespace takt::detail
