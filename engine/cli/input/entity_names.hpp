#pragma once

#include <takt/model.hpp>

namespace takt::detail {

/// Finds the entities that a file names, and has the model spawn those that are new.
class EntityNames {
public:
    explicit EntityNames(Simulation& sim) : sim_{sim} {}

    /// Throws `Error` if there is none, and the model makes none.
    [[nodiscard]] Entity find(const std::string& name) const;

    /// The entity that was remembered for a number from `Spellings`, or the null handle if there is
    /// none or it has died. An entity keeps its name for life, so the world must only not go back.
    [[nodiscard]] Entity recall(std::uint32_t spelling) const {
        if (spelling >= remembered_.size()) {
            return {};
        }
        const Entity entity = remembered_[spelling];
        return storage_of(world_)->alive(entity) ? entity : Entity{};
    }

    void remember(std::uint32_t spelling, Entity entity);
    void forget() { remembered_.clear(); }

private:
    Simulation& sim_;
    const World& world_ = sim_.world();
    std::vector<Entity> remembered_;
};

}  // namespace takt::detail
