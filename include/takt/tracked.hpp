#pragma once

#include <takt/entity.hpp>

#include <memory>

namespace takt {
namespace detail {
class TrackedHandles;
}

/// Refers to an entity across rollbacks, which can change the entity's handle. Created by
/// `Lockstep::track` and `History::track`. Copies track the same entity.
///
///     const takt::Tracked selected = session.track(unit);
///     ...
///     if (session.world().alive(selected.entity())) { session.submit(me, Go{selected.entity()}); }
class Tracked {
public:
    /// Tracks the null handle.
    Tracked() = default;

    /// Returns the handle in the newest world. It is stale while a rollback has undone the spawn.
    [[nodiscard]] Entity entity() const { return handle_ ? *handle_ : Entity{}; }

private:
    friend detail::TrackedHandles;

    std::shared_ptr<Entity> handle_;
};

}  // namespace takt
