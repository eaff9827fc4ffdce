#pragma once

#include <takt/entity.hpp>

#include <memory>

namespace takt {
namespace detail {
class Trackers;
}

/// An entity that is kept across rollbacks, which can give it another handle. `Lockstep::track` and
/// `History::track` make one. Copies follow the same entity.
///
///     const takt::Tracked selected = session.track(unit);
///     ...
///     if (session.world().alive(selected.entity())) { session.submit(me, Go{selected.entity()}); }
class Tracked {
public:
    /// Follows the null handle.
    Tracked() = default;

    /// Its handle in the newest world. That is stale while a rollback has taken its spawn back.
    [[nodiscard]] Entity entity() const { return handle_ ? *handle_ : Entity{}; }

private:
    friend detail::Trackers;

    std::shared_ptr<Entity> handle_;
};

}  // namespace takt
