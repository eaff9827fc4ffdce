#pragma once

#include <takt/reader.hpp>

#include <vector>

namespace takt::space {

/// A derived view of where each follower belongs: at an offset from the head of its chain, the
/// first entity along its leaders that follows nobody. `Place` is the component for a position.
template <class Follows, class Place, class Offset>
class Chains {
public:
    struct Link {
        Entity head{};  ///< Null for a follower that is in a ring, or behind one.
        Offset dx = 0;
        Offset dy = 0;
        std::int32_t depth = 0;  ///< 1 just behind the head.
    };

    explicit Chains(const Reader& world) {
        world.each([&](Entity follower, const Follows& /*unused*/, const Place& /*unused*/) {
            links_.resize(follower.index + std::size_t{1});
        });
        world.each([&](Entity follower, const Follows& /*unused*/, const Place& /*unused*/) {
            trace(world, follower);
        });
    }

    [[nodiscard]] const Link& of(Entity follower) const { return links_[follower.index]; }

private:
    static constexpr std::int32_t on_the_path = -1;

    /// Null unless the entity has a place, and a leader with one.
    static const Follows* leader_of(const Reader& world, Entity entity) {
        const Follows* follows = world.try_get<Follows>(entity);
        return follows != nullptr && world.has<Place>(follows->leader) ? follows : nullptr;
    }

    // Walks up to the head or to a link that is known, and fills in the way back.
    void trace(const Reader& world, Entity entity) {
        std::vector<Entity> path;
        for (; leader_of(world, entity) != nullptr && of(entity).depth == 0;
             entity = leader_of(world, entity)->leader) {
            links_[entity.index].depth = on_the_path;
            path.push_back(entity);
        }
        Link link = leader_of(world, entity) == nullptr ? Link{entity} : of(entity);
        for (; !path.empty(); path.pop_back()) {
            const Follows& follows = world.get<Follows>(path.back());
            link = {link.head, link.dx + follows.dx, link.dy + follows.dy,
                    std::max(link.depth, 0) + 1};
            links_[path.back().index] = link;
        }
    }

    std::vector<Link> links_;  ///< By index.
};

}  // namespace takt::space
