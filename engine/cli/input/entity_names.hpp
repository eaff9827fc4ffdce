#pragma once

#include <takt/model.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

namespace takt::detail {

/// Turns the names in a run's files into entities, and notices those that look alike.
class EntityNames {
public:
    /// Both must outlive it.
    EntityNames(Simulation& sim, std::function<void(const std::string&)> warn)
        : sim_{sim}, warn_{std::move(warn)} {}

    /// Spawns the entity through the model's `on_new_name` if need be. Throws `Error` with the
    /// nearest name if there is none.
    Entity find_or_spawn(const std::string& name);

    /// The same with no warnings.
    static Entity find_or_spawn(Simulation& sim, const std::string& name);

    /// Spawns a bare entity if there is none.
    Entity find_or_add(const std::string& name);

private:
    void note_world();
    void note(std::string_view name, Entity entity, bool is_new);

    Simulation& sim_;
    std::function<void(const std::string&)> warn_;

    /// By a digest of their folded form. Most names are their own, and the world finds those.
    boost::unordered_flat_map<std::uint64_t, Entity> unfolded_;
    bool knows_world_ = false;
    int lookalikes_ = 0;
};

}  // namespace takt::detail
