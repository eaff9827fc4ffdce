#pragma once

#include <takt/model.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

namespace takt::frontend {

/// Resolves the names in a run's files to entities, and warns about names that look alike.
class EntityNames {
public:
    /// A bare entity has no components.
    enum class Spawn : std::uint8_t { by_model, bare, by_model_or_bare };

    /// `sim`, and whatever `warn` refers to, must outlive this object.
    EntityNames(Simulation& sim, std::function<void(const std::string&)> warn)
        : sim_{sim}, warn_{std::move(warn)} {}

    /// Returns the named entity, spawning it through the model's `on_new_name` if necessary. Throws
    /// `Error` with the nearest name if there is still no such entity.
    Entity find_or_spawn(const std::string& name, Spawn how = Spawn::by_model);

private:
    void note(std::string_view name, Entity entity, bool is_new);

    Simulation& sim_;
    std::function<void(const std::string&)> warn_;

    /// Entities whose names change when folded, keyed by a digest of the folded name. Most names do
    /// not change, and are looked up in the world instead.
    boost::unordered_flat_map<std::uint64_t, Entity> unfolded_;
    bool knows_world_ = false;
    int lookalikes_ = 0;
};

}  // namespace takt::frontend
